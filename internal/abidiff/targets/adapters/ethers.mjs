// An abidiff adapter for ethers 6 and 5.
import { ethers } from 'ethers';
import { choiceOf, serve } from './serve.mjs';

/** @typedef {import('./serve.mjs').Call} Call */

// ethers 5 has these under utils, and two of them by other names.
const five = Object(ethers).utils;
/** @type {typeof ethers} */
const { AbiCoder, Interface, ParamType, Fragment, id, solidityPacked = five?.solidityPack } = five ?? ethers;
const coder = new AbiCoder();

/** @type {(call: Call) => {wire: string}} */
const encode = ({ parameters, values }) => ({ wire: coder.encode(parameters.map((p) => ParamType.from(p)), values) });
// ethers puts some errors off until the item is read, which serve does.
/** @type {(call: Call) => {list: unknown}} */
const decode = ({ parameters, wire }) => ({ list: coder.decode(parameters.map((p) => ParamType.from(p)), wire) });

/** @type {(declared: string | object) => {wire: string}} */
const selector = (declared) => ({ wire: id(Fragment.from(declared).format()).slice(0, 10) });

/** @type {(inputs: ethers.Result) => unknown[]} */
const withHashes = (inputs) => Array.from(inputs, (v) => (v?._isIndexed ? v.hash : v));

/**
 * An overloaded entry goes by its signature, and any other by its name.
 * @param {Call} call
 * @returns {string}
 */
function keyOf({ abi, contract }) {
  const namesakes = contract.filter(({ type, name }) => type === abi.type && name === abi.name);
  return namesakes.length > 1 ? Fragment.from(abi).format() : abi.name;
}

/** @type {(description: {name: string, args: ethers.Result} | null) => {found: string, list: unknown[]}} */
function described(description) {
  if (!description) throw new Error('it found no entry');
  return { found: description.name, list: withHashes(description.args) };
}

const has = (/** @type {keyof ethers.Interface} */ method) => method in Interface.prototype;

await serve({
  name: 'ethers',
  unsupported: ['function', 'indexed-composite', ...(five ? ['built-in-error'] : [])],
  // These are the documented ways to a member whose name an array has too.
  memberByName: (tuple, name) =>
    five ? Object(tuple)[name === 'length' ? '_length' : name] : /** @type {ethers.Result} */ (tuple).getValue(name),
  operations: {
    encode,
    decode,
    'encode-named': encode,
    'decode-named': decode,
    'encode-object': encode,
    'decode-object': decode,
    selector: ({ signature }) => selector(signature.replace(/^(function )?/, 'function ')),
    'selector-abi': ({ abi }) => selector(abi),
    packed: ({ types = [], values }) => ({ wire: solidityPacked(types, values) }),
    'encode-event': has('encodeEventLog') && (({ abi, values }) => {
      const { topics, data } = new Interface([abi]).encodeEventLog(abi.name, values);
      return { topics, wire: data };
    }),
    'decode-event': ({ abi, wire, topics }) => ({
      list: withHashes(new Interface([abi]).decodeEventLog(abi.name, wire, topics)),
    }),
    'encode-filter': ({ abi, values }) => ({
      filter: new Interface([abi]).encodeFilterTopics(abi.name, values.map(choiceOf)),
    }),
    'encode-call': (c) => ({ wire: new Interface(c.contract).encodeFunctionData(keyOf(c), c.values) }),
    'decode-call': (c) => described(new Interface(c.contract).parseTransaction({ data: c.wire })),
    'encode-result': (c) => ({ wire: new Interface(c.contract).encodeFunctionResult(keyOf(c), c.values) }),
    'decode-result': (c) => ({ list: new Interface(c.contract).decodeFunctionResult(keyOf(c), c.wire) }),
    'encode-error': has('encodeErrorResult') && ((c) => ({
      wire: new Interface(c.contract).encodeErrorResult(keyOf(c), c.values),
    })),
    'decode-error': has('parseError') && ((c) => described(new Interface(c.contract).parseError(c.wire))),
    'encode-deploy': (c) => ({ wire: new Interface(c.contract).encodeDeploy(c.values) }),
    'decode-log': (c) => described(new Interface(c.contract).parseLog({ topics: c.topics, data: c.wire })),
  },
});
