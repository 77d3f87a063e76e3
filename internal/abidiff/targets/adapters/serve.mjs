// The protocol's loop, for a library in JavaScript.
import { createInterface } from 'node:readline';

/**
 * @typedef {{name?: string, type: string, components?: Parameter[], indexed?: boolean}} Parameter
 * @typedef {{type: string, name: string, inputs: Parameter[], outputs?: Parameter[], anonymous?: boolean}} Entry
 * @typedef {unknown} Value
 * @typedef {{id: number, op: string, type?: string, types?: string[], value?: Value, arguments?: Value[],
 *   wire: string, signature: string, abi: Entry, contract: Entry[], topics: string[]}} Request
 *
 * A call is a request with its values as the library takes them. Its parameters describe those values.
 * @typedef {Request & {parameters: Parameter[], values: Value[], callValues: Value[]}} Call
 * A result has the list that the library decoded as it is: an array, or an object by position or by name.
 * @typedef {{wire?: string, topics?: readonly string[], filter?: readonly Topic[], found?: string, list?: Value}} Result
 * @typedef {string | readonly string[] | null} Topic
 * @typedef {(tuple: Value, name: string, position: number) => Value} Member
 *
 * @typedef {object} Library
 * @property {string} name
 * @property {string[]} unsupported
 * @property {Record<string, ((call: Call) => Result) | false | undefined>} operations
 *   One that this release has no function for is false or undefined. It is then not declared, and never sent.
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
 * @param {{number: (digits: string, type: string) => Value, objects: boolean}} way
 * @returns {Value}
 */
function toLibrary(parameter, value, way) {
  const { type, components } = parameter;
  const items = /** @type {Value[]} */ (value);
  if (type.endsWith(']')) return items.map((item) => toLibrary(elementOf(parameter), item, way));
  if (components) {
    const members = items.map((item, i) => toLibrary(components[i] ?? components[0], item, way));
    if (!way.objects) return members;
    // The keys are in reverse, so that only their names can put them in order.
    return Object.fromEntries(members.map((member, i) => [components[i].name, member]).reverse());
  }
  if (type === 'string') return Buffer.from(String(value).slice(2), 'hex').toString();
  return type.includes('int') ? way.number(String(value), type) : value;
}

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
  const way = { number: library.number ?? (abi ? narrowest : BigInt), objects: op === 'encode-object' };
  /** @type {(list: Parameter[], items: Value) => Value[]} */
  const convert = (list, items) => (Array.isArray(items) ? items.map((item, i) => toLibrary(list[i], item, way)) : []);
  // A filter has an array of values for each input.
  const list = op === 'encode-filter' ? parameters.map((p) => ({ ...p, type: p.type + '[]' })) : parameters;
  const values = value === undefined ? [] : convert(list, types ? value : [value]);
  return { ...request, parameters, values, callValues: convert(abi?.inputs, request.arguments) };
}

/** @type {(library: Library) => object} */
function greeting({ name, unsupported, operations }) {
  const { encode, decode, ...others } = operations;
  if (!encode || !decode) return { error: `this release of ${name} lacks the functions that the adapter calls` };
  const ops = Object.keys(others).filter((op) => others[op]);
  return { name, unsupported, ops: ['arguments', 'range', 'resource', ...ops] };
}

/** @type {(library: Library, request: Request) => object} */
function answer(library, request) {
  if (request.op === 'hello') return greeting(library);
  const operation = library.operations[request.op];
  if (!operation) return { error: `${request.op} is not declared` };
  const call = callOf(library, request);
  const { list, filter, ...response } = operation(call);
  if (filter) return { filter: filter.map((topic) => [topic ?? []].flat()) };
  if (!request.op.startsWith('decode')) return response;
  const member = request.op === 'decode-object' ? (library.memberByName ?? byName) : byPosition;
  const items = fromLibrary({ type: 'tuple', components: call.parameters }, list, member);
  return { ...response, value: request.types || !Array.isArray(items) ? items : items[0] };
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

/** @param {Library} library */
export async function serve(library) {
  console.log = console.error; // a library's warning is no response
  for await (const line of createInterface({ input: process.stdin })) {
    /** @type {Request} */
    const request = JSON.parse(line);
    let response;
    try {
      response = answer(library, request);
    } catch (error) {
      const { shortMessage, message } = Object(error);
      response = { error: String(shortMessage ?? message ?? error).slice(0, 1000) };
    }
    process.stdout.write(JSON.stringify({ id: request.id, ...response }) + '\n');
  }
}
