// An abidiff adapter for viem.
import * as viem from 'viem';
import { bytesOf, choiceOf, serve } from './serve.mjs';

/** @typedef {import('./serve.mjs').Call} Call */
/** @typedef {import('./serve.mjs').Entry} Entry */

/** @type {(text: string) => viem.Hex} */
const hex = (text) => /** @type {viem.Hex} */ (text);
/** @type {(entries: Entry[]) => viem.Abi} */
const abiOf = (entries) => /** @type {viem.Abi} */ (/** @type {unknown} */ (entries));

// Before release 2 it has another name, and at first it took only text.
/** @type {typeof viem.toFunctionSelector} */
const toSelector = viem.toFunctionSelector ?? Object(viem).getFunctionSelector;
const signsEntries = 'toFunctionSelector' in viem || 'getFunctionSignature' in viem;
/** @type {(entry: Entry) => string} */
const selectorOf = (entry) => toSelector(/** @type {viem.AbiFunction} */ (abiOf([entry])[0]));

/** @type {(call: Call) => {wire: string}} */
const encode = ({ parameters, values }) => ({ wire: viem.encodeAbiParameters(parameters, values) });
/** @type {(call: Call) => {list: unknown}} */
const decode = ({ parameters, wire }) => ({ list: viem.decodeAbiParameters(parameters, hex(wire)) });

/** @type {(call: Call) => {abi: viem.Abi, topics: [], data: viem.Hex}} */
const logOf = ({ abi, contract = [abi], topics, wire }) =>
  ({ abi: abiOf(contract), topics: /** @type {[]} */ (topics), data: hex(wire) });
/** @type {(event: {eventName?: string, args: unknown}) => {found?: string, list: unknown}} */
const described = ({ eventName, args }) => ({ found: eventName, list: args });
/** @type {(call: Call) => {found?: string, list: unknown}} */
const decodeLog = (call) => described(viem.decodeEventLog(logOf(call)));

/** @type {(call: Call) => {topics: string[], wire: string}} */
function encodeLog({ abi, values }) {
  const isIndexed = abi.inputs.map((input) => input.indexed);
  const args = values.filter((_, i) => isIndexed[i]);
  const rest = values.filter((_, i) => !isIndexed[i]);
  return {
    topics: /** @type {string[]} */ (viem.encodeEventTopics({ abi: abiOf([abi]), eventName: abi.name, args })),
    wire: viem.encodeAbiParameters(abi.inputs.filter((_, i) => !isIndexed[i]), rest),
  };
}

/**
 * viem also filters logs itself. This gives it the log after one that differs in its last topic, and asks for the
 * log's own indexed values.
 * @type {(call: Call) => {topics: string[], wire: string} | false}
 */
function selectLog(call) {
  const { abi, values } = call;
  const last = abi.inputs.filter((input) => input.indexed).at(-1);
  if (!last) return false;
  const { topics, wire } = encodeLog(call);
  const bit = last.type.startsWith('bytes') ? 1n << 255n : 1n;
  const other = viem.toHex(BigInt(topics[topics.length - 1]) ^ bit, { size: 32 });
  const logs = [[...topics.slice(0, -1), other], topics].map((topics) => ({ topics, data: wire }));
  const args = Object.fromEntries(abi.inputs.map((input, i) => [input.name, input.indexed ? values[i] : null]));
  const filter = { abi: abiOf([abi]), eventName: abi.name, args };
  const [selected] = viem.parseEventLogs({ ...filter, logs: /** @type {viem.Log[]} */ (logs) });
  if (!selected) throw new Error('it selected no log');
  return { topics: selected.topics, wire: selected.data };
}

/** @type {(call: Call, values?: unknown[], functionName?: string) => viem.EncodeFunctionDataParameters} */
const functionCall = (call, args = call.values, functionName = call.abi.name) =>
  ({ abi: abiOf(call.contract), functionName, args });
/** @type {(values: unknown[]) => unknown} */
const unwrapped = (values) => (values.length === 1 ? values[0] : values);
/** @type {(call: Call, result: unknown) => {list: unknown}} */
const wrapped = ({ parameters }, result) => ({ list: parameters.length === 1 ? [result] : result });

/** @type {Record<string, (call: Call) => {found?: string, list: unknown}>} */
const waysToALog = {
  'strict: false'(call) {
    const event = described(viem.decodeEventLog({ ...logOf(call), strict: false }));
    // Its docs say that it leaves out what it cannot decode, so that is how it refuses.
    if (!event.list && call.parameters.length > 0) throw new Error('it left the arguments out');
    return event;
  },
  parseEventLogs(call) {
    const { abi, ...log } = logOf(call);
    const [event] = viem.parseEventLogs({ abi, logs: [/** @type {viem.Log} */ (log)] });
    if (!event) throw new Error('it found no event');
    return described(event);
  },
};

// An ABI of one entry needs no name.
/** @type {import('./serve.mjs').Library['otherWays']} */
const otherWays = {
  'decode-named': {
    'the wire as Uint8Array': (c) => ({ list: viem.decodeAbiParameters(c.parameters, bytesOf(c.wire)) }),
  },
  selector: {
    toEventSelector: ({ signature }) => ({ wire: viem.toEventSelector('event ' + signature).slice(0, 10) }),
  },
  'encode-event': { 'selected by parseEventLogs': selectLog },
  'decode-event': waysToALog,
  'decode-log': waysToALog,
  'encode-filter': {
    'by position, with no eventName'({ abi, values }) {
      const args = values.filter((_, i) => abi.inputs[i].indexed).map(choiceOf);
      return { filter: viem.encodeEventTopics({ abi: abiOf([abi]), args }) };
    },
  },
  'encode-call': {
    'no functionName': ({ abi, values }) => ({ wire: viem.encodeFunctionData({ abi: abiOf([abi]), args: values }) }),
    'by selector': (c) => ({ wire: viem.encodeFunctionData(functionCall(c, c.values, selectorOf(c.abi))) }),
    'objects, bigint and checksummed addresses': (c) => ({
      wire: viem.encodeFunctionData(
        functionCall(c, c.valuesIn({ objects: true, number: BigInt, address: (text) => viem.getAddress(text) })),
      ),
    }),
    prepareEncodeFunctionData: (c) => ({
      wire: viem.encodeFunctionData({ ...viem.prepareEncodeFunctionData(functionCall(c)), args: c.values }),
    }),
  },
  'encode-result': {
    'no functionName': ({ abi, values }) => ({
      wire: viem.encodeFunctionResult({ abi: abiOf([abi]), result: unwrapped(values) }),
    }),
  },
  'decode-result': {
    'no functionName': (c) => wrapped(c, viem.decodeFunctionResult({ abi: abiOf([c.abi]), data: hex(c.wire) })),
  },
  'encode-error': {
    'no errorName': ({ abi, values }) => ({ wire: viem.encodeErrorResult({ abi: abiOf([abi]), args: values }) }),
  },
  'encode-deploy': {
    'through decodeDeployData'({ contract, values }) {
      const code = { abi: abiOf(contract), bytecode: hex('0x6080') };
      const { args } = viem.decodeDeployData({ ...code, data: viem.encodeDeployData({ ...code, args: values }) });
      return { wire: viem.encodeDeployData({ ...code, args }).replace(code.bytecode, '0x') };
    },
  },
};

// The last of those ways came in release 2.18.1.
const version = viem.BaseError && new viem.BaseError('').version;
const [major, minor] = (version?.match(/\d+/g) ?? []).map(Number);
const hasEveryWay = major > 2 || (major === 2 && minor > 18);

const has = (/** @type {keyof typeof viem} */ name) => name in viem;

await serve({
  name: 'viem',
  // Its docs give signatures as a formatter spaces them, and it chooses an overload by the arguments.
  unsupported: ['function', 'indexed-composite', 'signature-spaces', 'alike-overloads'],
  otherWays: hasEveryWay && otherWays,
  operations: {
    encode: has('encodeAbiParameters') && encode,
    decode: has('decodeAbiParameters') && decode,
    'encode-named': encode,
    'decode-named': decode,
    'encode-object': encode,
    'decode-object': decode,
    selector: toSelector && (({ signature }) => ({ wire: toSelector(signature) })),
    'selector-abi': signsEntries && (({ abi }) => ({ wire: selectorOf(abi) })),
    packed: has('encodePacked') && (({ types = [], values }) => ({ wire: viem.encodePacked(types, values) })),
    'encode-event': has('encodeEventTopics') && encodeLog,
    'decode-event': has('decodeEventLog') && decodeLog,
    'decode-log': has('decodeEventLog') && decodeLog,
    // A log's topics go by position, so a filter's go by name.
    'encode-filter': has('encodeEventTopics') && (({ abi, values }) => {
      const choices = abi.inputs.map((input, i) => [input.name, choiceOf(values[i])]);
      const args = Object.fromEntries(choices.filter(([, choice]) => choice !== null));
      return { filter: viem.encodeEventTopics({ abi: abiOf([abi]), eventName: abi.name, args }) };
    }),
    'encode-call': has('encodeFunctionData') && ((call) => ({ wire: viem.encodeFunctionData(functionCall(call)) })),
    'decode-call': has('decodeFunctionData') && (({ contract, wire }) => {
      const { functionName, args } = viem.decodeFunctionData({ abi: abiOf(contract), data: hex(wire) });
      return { found: functionName, list: args };
    }),
    // It takes no arguments by which to choose an overload, so it gets the one entry.
    'encode-result': has('encodeFunctionResult') && (({ abi, values }) => ({
      wire: viem.encodeFunctionResult({ abi: abiOf([abi]), functionName: abi.name, result: unwrapped(values) }),
    })),
    'decode-result': has('decodeFunctionResult') && ((call) =>
      wrapped(call, viem.decodeFunctionResult({ ...functionCall(call, call.callValues), data: hex(call.wire) }))),
    'encode-error': has('encodeErrorResult') && (({ contract, abi, values }) => ({
      wire: viem.encodeErrorResult({ abi: abiOf(contract), errorName: abi.name, args: values }),
    })),
    'decode-error': has('decodeErrorResult') && (({ contract, wire }) => {
      const { errorName, args } = viem.decodeErrorResult({ abi: abiOf(contract), data: hex(wire) });
      return { found: errorName, list: args };
    }),
    'encode-deploy': has('encodeDeployData') && (({ contract, values }) => ({
      wire: viem.encodeDeployData({ abi: abiOf(contract), bytecode: '0x', args: values }),
    })),
  },
});
