// An abidiff adapter for viem.
import * as viem from 'viem';
import { choiceOf, serve } from './serve.mjs';

/** @typedef {import('./serve.mjs').Call} Call */
/** @typedef {import('./serve.mjs').Entry} Entry */

/** @type {(text: string) => viem.Hex} */
const hex = (text) => /** @type {viem.Hex} */ (text);
/** @type {(entries: Entry[]) => viem.Abi} */
const abiOf = (entries) => /** @type {viem.Abi} */ (/** @type {unknown} */ (entries));

// Before release 2 it has another name, and at first it took only text.
/** @type {typeof viem.toFunctionSelector | undefined} */
const toSelector = viem.toFunctionSelector ?? Object(viem).getFunctionSelector;
const signsEntries = 'toFunctionSelector' in viem || 'getFunctionSignature' in viem;

/** @type {(call: Call) => {wire: string}} */
const encode = ({ parameters, values }) => ({ wire: viem.encodeAbiParameters(parameters, values) });
/** @type {(call: Call) => {list: unknown}} */
const decode = ({ parameters, wire }) => ({ list: viem.decodeAbiParameters(parameters, hex(wire)) });

/** @type {(contract: Entry[], call: Call) => {found?: string, list: unknown}} */
function decodeLog(contract, { topics, wire }) {
  const log = { abi: abiOf(contract), topics: /** @type {[]} */ (topics), data: hex(wire) };
  const { eventName, args } = viem.decodeEventLog(log);
  return { found: eventName, list: args };
}

await serve({
  name: 'viem',
  // Its docs give signatures as a formatter spaces them, and it chooses an overload by the arguments.
  unsupported: ['function', 'indexed-composite', 'signature-spaces', 'alike-overloads'],
  operations: {
    encode: viem.encodeAbiParameters && encode,
    decode: viem.decodeAbiParameters && decode,
    'encode-named': encode,
    'decode-named': decode,
    'encode-object': encode,
    'decode-object': decode,
    selector: toSelector && (({ signature }) => ({ wire: toSelector(signature) })),
    'selector-abi': signsEntries && toSelector && (({ abi }) => ({
      wire: toSelector(/** @type {viem.AbiFunction} */ (abiOf([abi])[0])),
    })),
    packed: viem.encodePacked && (({ types = [], values }) => ({ wire: viem.encodePacked(types, values) })),
    'encode-event'({ abi, values }) {
      const isIndexed = abi.inputs.map((input) => input.indexed);
      const args = values.filter((_, i) => isIndexed[i]);
      const rest = values.filter((_, i) => !isIndexed[i]);
      return {
        topics: /** @type {string[]} */ (viem.encodeEventTopics({ abi: abiOf([abi]), eventName: abi.name, args })),
        wire: viem.encodeAbiParameters(abi.inputs.filter((_, i) => !isIndexed[i]), rest),
      };
    },
    'decode-event': (call) => ({ list: decodeLog([call.abi], call).list }),
    // A log's topics go by position, so a filter's go by name.
    'encode-filter'({ abi, values }) {
      const choices = abi.inputs.map((input, i) => [input.name, choiceOf(values[i])]);
      const args = Object.fromEntries(choices.filter(([, choice]) => choice !== null));
      return { filter: viem.encodeEventTopics({ abi: abiOf([abi]), eventName: abi.name, args }) };
    },
    'encode-call': ({ contract, abi, values }) => ({
      wire: viem.encodeFunctionData({ abi: abiOf(contract), functionName: abi.name, args: values }),
    }),
    'decode-call'({ contract, wire }) {
      const { functionName, args } = viem.decodeFunctionData({ abi: abiOf(contract), data: hex(wire) });
      return { found: functionName, list: args };
    },
    // It takes no arguments by which to choose an overload, so it gets the one entry.
    'encode-result'({ abi, values }) {
      const result = values.length === 1 ? values[0] : values;
      return { wire: viem.encodeFunctionResult({ abi: abiOf([abi]), functionName: abi.name, result }) };
    },
    'decode-result'({ contract, abi, callValues, parameters, wire }) {
      const call = { abi: abiOf(contract), functionName: abi.name, args: callValues, data: hex(wire) };
      const result = viem.decodeFunctionResult(call);
      return { list: parameters.length === 1 ? [result] : result };
    },
    'encode-error': ({ contract, abi, values }) => ({
      wire: viem.encodeErrorResult({ abi: abiOf(contract), errorName: abi.name, args: values }),
    }),
    'decode-error'({ contract, wire }) {
      const { errorName, args } = viem.decodeErrorResult({ abi: abiOf(contract), data: hex(wire) });
      return { found: errorName, list: args };
    },
    'encode-deploy': ({ contract, values }) => ({
      wire: viem.encodeDeployData({ abi: abiOf(contract), bytecode: '0x', args: values }),
    }),
    'decode-log': (call) => decodeLog(call.contract, call),
  },
});
