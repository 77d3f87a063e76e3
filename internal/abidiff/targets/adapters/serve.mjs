// The protocol's loop, for a library in JavaScript.
import { createInterface } from 'node:readline';
import { inspect, isDeepStrictEqual } from 'node:util';

/**
 * @typedef {{name?: string, type: string, components?: Parameter[], indexed?: boolean}} Parameter
 * @typedef {{type: string, name: string, inputs: Parameter[], outputs?: Parameter[], anonymous?: boolean}} Entry
 * @typedef {unknown} Value
 * @typedef {{id: number, op: string, type?: string, types?: string[], value?: Value, arguments?: Value[],
 *   wire: string, signature: string, abi: Entry, contract: Entry[], topics: string[]}} Request
 *
 * A call is a request with its values as the library takes them. Its parameters describe those values.
 * @typedef {Request & {parameters: Parameter[], values: Value[], callValues: Value[],
 *   valuesIn: (style: Partial<Style>) => Value[]}} Call
 * A style says which of JavaScript's values stand for the ABI's.
 * @typedef {{number: Maker, bytes: Maker, address: Maker, objects: boolean}} Style
 * @typedef {(text: string, type: string) => Value} Maker
 * A result has the list that the library decoded as it is: an array, or an object by position or by name.
 * @typedef {{wire?: string, topics?: readonly string[], filter?: readonly Topic[], found?: string,
 *   list?: Value}} Result
 * @typedef {string | readonly string[] | null} Topic
 * @typedef {(tuple: Value, name: string, position: number) => Value} Member
 *
 * @typedef {object} Library
 * @property {string} name
 * @property {string[]} unsupported
 * @property {Record<string, ((call: Call) => Result) | false | undefined>} operations
 *   One that this release has no function for is false or undefined. It is then not declared, and never sent.
 * @property {Record<string, Record<string, (call: Call) => Result | false>> | false} otherWays
 *   For an operation, the library's other ways to the same result, by name. One that does not apply returns false.
 * @property {(digits: string) => Value} [number] makes an integer, if the library takes no bigint
 * @property {Member} [memberByName]
 */

/**
 * Types are canonical, so brackets and commas are all there is to parse.
 * @param {string} text
 * @returns {Parameter}
 */
function parse(text) {
  if (text[0] !== '(') return { name: '', type: text };
  const end = text.lastIndexOf(')');
  const components = [];
  for (let i = 1, start = 1, depth = 0; i <= end; i++) {
    if (depth === 0 && ',)'.includes(text[i]) && i > start) {
      components.push(parse(text.slice(start, i)));
      start = i + 1;
    } else if (text[i] === '(') depth++;
    else if (text[i] === ')') depth--;
  }
  return { name: '', type: 'tuple' + text.slice(end + 1), components };
}

/** @type {(parameter: Parameter) => Parameter} */
const elementOf = (array) => ({ ...array, type: array.type.slice(0, array.type.lastIndexOf('[')) });

/**
 * It checks no count, so a value that does not fit still reaches the library.
 * @param {Parameter} parameter
 * @param {Value} value
 * @param {Style} style
 * @returns {Value}
 */
function toLibrary(parameter, value, style) {
  const { type, components } = parameter;
  const items = /** @type {Value[]} */ (value);
  if (type.endsWith(']')) return items.map((item) => toLibrary(elementOf(parameter), item, style));
  if (components) {
    const members = items.map((item, i) => toLibrary(components[i] ?? components[0], item, style));
    if (!style.objects) return members;
    // The keys are in reverse, so that only their names can put them in order.
    return Object.fromEntries(members.map((member, i) => [components[i].name, member]).reverse());
  }
  if (type === 'string') return Buffer.from(String(value).slice(2), 'hex').toString();
  if (type === 'address') return style.address(String(value), type);
  if (type.startsWith('bytes')) return style.bytes(String(value), type);
  return type.includes('int') ? style.number(String(value), type) : value;
}

/** @type {(hex: string) => Uint8Array} */
export const bytesOf = (hex) => Uint8Array.from(Buffer.from(hex.slice(2), 'hex'));

/** @type {Member} */
const byPosition = (tuple, name, position) => Object(tuple)[position] ?? Object(tuple)[name];
/** @type {Member} */
const byName = (tuple, name, position) => Object(tuple)[Array.isArray(tuple) ? position : name];

/**
 * @param {Parameter} parameter
 * @param {Value} value
 * @param {Member} member
 * @returns {Value}
 */
function fromLibrary(parameter, value, member) {
  const { type, components } = parameter;
  if (type.endsWith(']')) {
    return Array.from(/** @type {Value[]} */ (value), (item) => fromLibrary(elementOf(parameter), item, member));
  }
  if (components) {
    if (Array.isArray(value) && value.length !== components.length) return `${value.length} items`;
    return components.map((c, i) => fromLibrary(c, member(value, c.name ?? '', i), member));
  }
  if (type === 'string') return typeof value === 'string' ? '0x' + Buffer.from(value).toString('hex') : null;
  return type === 'bool' && typeof value === 'boolean' ? value : String(value);
}

/** @type {(request: Request) => Parameter[]} */
function parametersOf({ op, type, types, abi }) {
  const texts = types ?? [String(type)];
  if (!abi) return texts.map(parse);
  if (op.endsWith('result')) return abi.outputs ?? [];
  // What a log has only the hash of is bytes32 in "types".
  return abi.inputs.map((input, i) => (texts[i] === 'bytes32' ? { name: input.name, type: 'bytes32' } : input));
}

/**
 * Callers hold an integer of up to 48 bits in a number. The operations on an entry do so, and the others use bigint.
 * @type {(digits: string, type: string) => Value}
 */
const narrowest = (digits, type) => (Number(type.replace(/\D/g, '')) <= 48 ? Number(digits) : BigInt(digits));

/** @type {(library: Library, request: Request) => Call} */
function callOf(library, request) {
  const { op, types, value, abi } = request;
  const parameters = op.startsWith('selector') ? [] : parametersOf(request);
  const number = library.number ?? (abi ? narrowest : BigInt);
  const usual = { number, bytes: String, address: String, objects: op === 'encode-object' };
  /** @type {(list: Parameter[], items: Value, style: Style) => Value[]} */
  const convert = (list, items, style) =>
    Array.isArray(items) ? items.map((item, i) => toLibrary(list[i], item, style)) : [];
  // A filter has an array of values for each input.
  const list = op === 'encode-filter' ? parameters.map((p) => ({ ...p, type: p.type + '[]' })) : parameters;
  /** @type {Call['valuesIn']} */
  const valuesIn = (style) =>
    value === undefined ? [] : convert(list, types ? value : [value], { ...usual, ...style });
  const callValues = convert(abi?.inputs, request.arguments, usual);
  return { ...request, parameters, values: valuesIn({}), callValues, valuesIn };
}

/** @type {(library: Library) => object} */
function greeting({ name, unsupported, operations }) {
  const { encode, decode, ...others } = operations;
  if (!encode || !decode) return { error: `this release of ${name} lacks the functions that the adapter calls` };
  const ops = Object.keys(others).filter((op) => others[op]);
  return { name, unsupported, ops: ['arguments', 'range', 'resource', ...ops] };
}

/** @type {(bytes: Value) => boolean} */
const isHex = (bytes) => typeof bytes === 'string' && bytes.length % 2 === 0 && /^(0x)?[0-9a-f]*$/i.test(bytes);

/** @type {(library: Library, call: Call, result: Result) => object} */
function responseOf(library, call, { list, filter, ...response }) {
  const notHex = [response.wire, response.topics, filter].flat(3).find((bytes) => bytes && !isHex(bytes));
  if (notHex) return { garbled: `it returned ${inspect(notHex).slice(0, 1000)}, which is not hex` };
  if (filter) return { filter: filter.map((topic) => [topic ?? []].flat()) };
  if (!call.op.startsWith('decode')) return response;
  const member = call.op === 'decode-object' ? (library.memberByName ?? byName) : byPosition;
  const items = fromLibrary({ type: 'tuple', components: call.parameters }, list, member);
  return { ...response, value: call.types || !Array.isArray(items) ? items : items[0] };
}

/**
 * @template Response
 * @param {() => Response} respond
 * @returns {Response | {error: string}}
 */
function orRefusal(respond) {
  try {
    return respond();
  } catch (error) {
    const { shortMessage, message } = Object(error);
    return { error: String(shortMessage ?? message ?? error).slice(0, 1000) };
  }
}

/**
 * Two refusals agree, whatever their messages.
 * @type {(a: object, b: object) => boolean}
 */
const agree = (a, b) => ('error' in a && 'error' in b) || isDeepStrictEqual(a, b);

/** @type {(library: Library, request: Request) => object} */
function answer(library, request) {
  if (request.op === 'hello') return greeting(library);
  const operation = library.operations[request.op];
  if (!operation) return { error: `${request.op} is not declared` };
  const call = callOf(library, request);
  const response = orRefusal(() => responseOf(library, call, operation(call)));
  /** @type {Record<string, object> | undefined} */
  let ways;
  for (const [name, way] of Object.entries((library.otherWays || {})[request.op] ?? {})) {
    const other = orRefusal(() => {
      const result = way(call);
      return result && responseOf(library, call, result);
    });
    if (other && !agree(other, response)) ways = { ...ways, [name]: other };
  }
  return { ...response, ways };
}

/**
 * Returns what a filter allows for an input as libraries take it: null, the one value, or an array of them.
 * @param {Value} allowed
 * @returns {Value}
 */
export function choiceOf(allowed) {
  const values = /** @type {Value[]} */ (allowed);
  return values.length > 1 ? values : (values[0] ?? null);
}

/** @type {(call: Call) => boolean} */
export const isOneAtom = ({ type }) => type !== undefined && /^\w+$/.test(type);

/** @param {Library} library */
export async function serve(library) {
  console.log = console.error; // a library's warning is no response
  for await (const line of createInterface({ input: process.stdin })) {
    /** @type {Request} */
    const request = JSON.parse(line);
    const response = orRefusal(() => answer(library, request));
    process.stdout.write(JSON.stringify({ id: request.id, ...response }) + '\n');
  }
}
