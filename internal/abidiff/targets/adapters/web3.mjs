// An abidiff adapter for web3-eth-abi 4 and 1.
import * as exported from 'web3-eth-abi';
import { serve } from './serve.mjs';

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

await serve({
  name: 'web3',
  // Its docs ask for a signature in the form f(type1,type2).
  unsupported: ['function', 'signature-names', 'signature-spaces'],
  number: String, // release 1 takes no bigint
  operations: {
    encode,
    decode,
    'encode-named': encode,
    'decode-named': decode,
    'encode-object': encode,
    'decode-object': decode,
    selector: ({ signature }) => ({ wire: library.encodeFunctionSignature(signature) }),
    'selector-abi': ({ abi }) => ({ wire: library.encodeFunctionSignature(typed(abi)) }),
    'decode-event': (call) => ({ list: decodeLog(call.abi, call) }),
    'encode-call': ({ abi, values }) => ({ wire: library.encodeFunctionCall(typed(abi), values) }),
    'decode-call': library.decodeFunctionCall && (({ contract, wire }) => {
      const entry = find(contract, 'function', wire);
      return { found: entry.name, list: library.decodeFunctionCall(typed(entry), wire) };
    }),
    'decode-result': library.decodeFunctionReturn && (({ abi, parameters, wire }) => {
      const result = library.decodeFunctionReturn(typed(abi), wire);
      return { list: parameters.length === 1 ? [result] : result };
    }),
    'decode-error': library.decodeContractErrorData && (({ contract, wire }) => {
      /** @type {{found: string, list: unknown} | undefined} */
      let decoded;
      /** @type {(found: string, signature: string, list: unknown) => void} */
      const setDecodedProperties = (found, _, list) => (decoded = { found, list });
      const errors = contract.filter((entry) => entry.type === 'error');
      library.decodeContractErrorData(typed(errors), typed({ data: wire, setDecodedProperties }));
      if (!decoded) throw new Error('it decoded no error');
      return decoded;
    }),
    'decode-log'(call) {
      const entry = find(call.contract, 'event', call.topics[0]);
      return { found: entry.name, list: decodeLog(entry, call) };
    },
  },
});
