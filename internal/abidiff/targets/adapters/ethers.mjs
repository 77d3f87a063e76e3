// An abidiff adapter for ethers 6 and 5.
import { ethers } from 'ethers';
import { bytesOf, choiceOf, isOneAtom, serve } from './serve.mjs';

/** @typedef {import('./serve.mjs').Call} Call */

// ethers 5 has these under utils, and two of them by other names.
const five = Object(ethers).utils;
/** @type {typeof ethers} */
const { AbiCoder, Interface, ParamType, Fragment, id, solidityPacked = five?.solidityPack } = five ?? ethers;
const coder = new AbiCoder();

/**
 * Requests in a row tend to have one type or ABI, and ethers takes longer to parse that than to use it.
 * @template Json, Parsed
 * @param {(json: Json) => Parsed} parse
 * @returns {(json: Json) => Parsed}
 */
function keepingLast(parse) {
  /** @type {{text: string, parsed: Parsed} | undefined} */
  let last;
  return (json) => {
    const text = JSON.stringify(json);
    if (last?.text !== text) last = { text, parsed: parse(json) };
    return last.parsed;
  };
}

const typesOf = keepingLast((/** @type {Call['parameters']} */ parameters) => parameters.map((p) => ParamType.from(p)));
const interfaceOf = keepingLast((/** @type {Call['contract']} */ contract) => new Interface(contract));

/** @type {(call: Call) => {wire: string}} */
const encode = ({ parameters, values }) => ({ wire: coder.encode(typesOf(parameters), values) });
// ethers puts some errors off until the item is read, which serve does.
/** @type {(call: Call) => {list: unknown}} */
const decode = ({ parameters, wire }) => ({ list: coder.decode(typesOf(parameters), wire) });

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

/** @type {(call: Call) => string[]} */
const typesAsText = ({ parameters }) => typesOf(parameters).map((type) => type.format('full'));

/** @type {import('./serve.mjs').Library['otherWays']} */
const otherWays = {
  encode: {
    'Uint8Array, checksummed addresses and integers as text': (c) => isOneAtom(c) &&
      encode({ ...c, values: c.valuesIn({ bytes: bytesOf, address: ethers.getAddress, number: String }) }),
  },
  'encode-object': { 'types as text': (c) => ({ wire: coder.encode(typesAsText(c), c.values) }) },
  'decode-named': { 'the wire as Uint8Array': (c) => ({ list: coder.decode(typesOf(c.parameters), bytesOf(c.wire)) }) },
  'encode-call': {
    'by selector': (c) => ({ wire: interfaceOf(c.contract).encodeFunctionData(selector(c.abi).wire, c.values) }),
  },
  'decode-call': {
    decodeFunctionData: (c) => ({
      found: c.abi.name,
      list: interfaceOf(c.contract).decodeFunctionData(keyOf(c), c.wire),
    }),
  },
};

await serve({
  name: 'ethers',
  unsupported: ['function', 'indexed-composite', ...(five ? ['built-in-error'] : [])],
  // These are the documented ways to a member whose name an array has too.
  memberByName: (tuple, name) =>
    five ? Object(tuple)[name === 'length' ? '_length' : name] : /** @type {ethers.Result} */ (tuple).getValue(name),
  otherWays: !five && otherWays,
  operations: {
    encode: 'ParamType' in (five ?? ethers) && encode, // ethers 4 has none
    decode,
    'encode-named': encode,
    'decode-named': decode,
    'encode-object': encode,
    'decode-object': decode,
    selector: ({ signature }) => selector(signature.replace(/^(function )?/, 'function ')),
    'selector-abi': ({ abi }) => selector(abi),
    packed: ({ types = [], values }) => ({ wire: solidityPacked(types, values) }),
    'encode-event': has('encodeEventLog') && (({ abi, values }) => {
      const { topics, data } = interfaceOf([abi]).encodeEventLog(abi.name, values);
      return { topics, wire: data };
    }),
    'decode-event': ({ abi, wire, topics }) => ({
      list: withHashes(interfaceOf([abi]).decodeEventLog(abi.name, wire, topics)),
    }),
    'encode-filter': ({ abi, values }) => ({
      filter: interfaceOf([abi]).encodeFilterTopics(abi.name, values.map(choiceOf)),
    }),
    'encode-call': (c) => ({ wire: interfaceOf(c.contract).encodeFunctionData(keyOf(c), c.values) }),
    'decode-call': (c) => described(interfaceOf(c.contract).parseTransaction({ data: c.wire })),
    'encode-result': (c) => ({ wire: interfaceOf(c.contract).encodeFunctionResult(keyOf(c), c.values) }),
    'decode-result': (c) => ({ list: interfaceOf(c.contract).decodeFunctionResult(keyOf(c), c.wire) }),
    'encode-error': has('encodeErrorResult') && ((c) => ({
      wire: interfaceOf(c.contract).encodeErrorResult(keyOf(c), c.values),
    })),
    'decode-error': has('parseError') && ((c) => described(interfaceOf(c.contract).parseError(c.wire))),
    'encode-deploy': (c) => ({ wire: interfaceOf(c.contract).encodeDeploy(c.values) }),
    'decode-log': (c) => described(interfaceOf(c.contract).parseLog({ topics: c.topics, data: c.wire })),
  },
});
