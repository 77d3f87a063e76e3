// An abidiff adapter for web3-eth-abi 4 and 1.
import * as exported from 'web3-eth-abi';
import { bytesOf, isOneAtom, serve } from './serve.mjs';

/** @typedef {import('./serve.mjs').Call} Call */
/** @typedef {import('./serve.mjs').Entry} Entry */

// Release 1 exports one object.
/** @type {typeof exported} */
const library = Object(exported).default ?? exported;

/**
 * The library's types for ABI JSON are narrower than what solc writes.
 * @type {(json: object) => never}
 */
const typed = (json) => /** @type {never} */ (json);

/** @type {(call: Call) => {wire: string}} */
const encode = ({ parameters, values }) => ({ wire: library.encodeParameters(typed(parameters), values) });
/** @type {(call: Call) => {list: unknown}} */
const decode = ({ parameters, wire }) => ({ list: library.decodeParameters(typed(parameters), wire) });

/** @type {(event: Entry, call: Call) => unknown} */
const decodeLog = ({ inputs, anonymous }, { topics, wire }) =>
  library.decodeLog(typed(inputs), wire, topics.slice(anonymous ? 0 : 1));

/**
 * This package only signs an entry. Its callers compare that with the bytes, as here.
 * @param {Entry[]} contract
 * @param {string} type
 * @param {string} opening
 * @returns {Entry}
 */
function find(contract, type, opening) {
  const sign = (/** @type {object} */ entry) =>
    type === 'event' ? library.encodeEventSignature(typed(entry)) : library.encodeFunctionSignature(typed(entry));
  const found = contract.find((entry) => entry.type === type && opening.startsWith(sign(entry)));
  if (!found) throw new Error(`no ${type} has that signature`);
  return found;
}

/** @typedef {import('./serve.mjs').Parameter} Parameter */

/**
 * The docs also write a struct as an object of its members' types.
 * @type {(parameter: Parameter) => [string, string | object]}
 */
const simplified = ({ name = '', type, components }) =>
  components ? [name + type.slice('tuple'.length), Object.fromEntries(components.map(simplified))] : [name, type];
/** @type {(parameter: Parameter) => boolean} */
const canBeSimplified = ({ type, components }) =>
  !components || (['tuple', 'tuple[]'].includes(type) && components.every(canBeSimplified));

/** @type {import('./serve.mjs').Library['otherWays']} */
const otherWays = {
  encode: {
    'encodeParameter, with bigint and Uint8Array': (c) => isOneAtom(c) && {
      wire: library.encodeParameter(String(c.type), c.valuesIn({ number: BigInt, bytes: bytesOf })[0]),
    },
  },
  decode: { decodeParameter: (c) => isOneAtom(c) && { list: [library.decodeParameter(String(c.type), c.wire)] } },
  'encode-named': { 'types as text': ({ types = [], values }) => ({ wire: library.encodeParameters(types, values) }) },
  'encode-object': {
    'structs as objects of types'({ parameters, values }) {
      const types = parameters.map((p) => (p.components ? Object.fromEntries([simplified(p)]) : p));
      return parameters.every(canBeSimplified) && { wire: library.encodeParameters(typed(types), values) };
    },
  },
  selector: {
    encodeEventSignature: ({ signature }) => ({ wire: library.encodeEventSignature(signature).slice(0, 10) }),
    encodeErrorSignature: ({ signature }) => ({ wire: library.encodeErrorSignature(signature).slice(0, 10) }),
  },
  'decode-event': {
    'by name, as many as __length__ says'(call) {
      const log = Object(decodeLog(call.abi, call));
      return { list: Array.from({ length: log.__length__ }, (_, i) => log[String(call.abi.inputs[i].name)]) };
    },
  },
  'decode-call': {
    'without the selector': ({ abi, wire }) => ({
      found: abi.name,
      list: library.decodeFunctionCall(typed(abi), '0x' + wire.slice('0x12345678'.length), false),
    }),
  },
};

const has = (/** @type {keyof typeof library} */ name) => name in library;

await serve({
  name: 'web3',
  // Its docs ask for a signature in the form f(type1,type2).
  unsupported: ['function', 'signature-names', 'signature-spaces'],
  number: String, // release 1 takes no bigint
  otherWays: library === exported && otherWays,
  operations: {
    encode: has('encodeParameters') && encode,
    decode: has('decodeParameters') && decode,
    'encode-named': encode,
    'decode-named': decode,
    'encode-object': encode,
    'decode-object': decode,
    selector: ({ signature }) => ({ wire: library.encodeFunctionSignature(signature) }),
    'selector-abi': ({ abi }) => ({ wire: library.encodeFunctionSignature(typed(abi)) }),
    'decode-event': (call) => ({ list: decodeLog(call.abi, call) }),
    'encode-call': ({ abi, values }) => ({ wire: library.encodeFunctionCall(typed(abi), values) }),
    'decode-call': has('decodeFunctionCall') && (({ contract, wire }) => {
      const entry = find(contract, 'function', wire);
      return { found: entry.name, list: library.decodeFunctionCall(typed(entry), wire) };
    }),
    'decode-result': has('decodeFunctionReturn') && (({ abi, parameters, wire }) => {
      const result = library.decodeFunctionReturn(typed(abi), wire);
      return { list: parameters.length === 1 ? [result] : result };
    }),
    'decode-error': has('decodeContractErrorData') && (({ contract, wire }) => {
      /** @type {{found: string, list: unknown} | undefined} */
      let decoded;
      /** @type {(found: string, signature: string, list: unknown) => void} */
      const setDecodedProperties = (found, _, list) => {
        decoded = { found, list };
      };
      const errors = contract.filter((entry) => entry.type === 'error');
      library.decodeContractErrorData(typed(errors), typed({ data: wire, setDecodedProperties }));
      // It logs a failure to decode the arguments, and then gives only the name.
      if (!decoded?.list) throw new Error('it decoded no error');
      return decoded;
    }),
    'decode-log'(call) {
      const entry = find(call.contract, 'event', call.topics[0]);
      return { found: entry.name, list: decodeLog(entry, call) };
    },
  },
});
