//! An abidiff adapter for alloy-dyn-abi.

use alloy_dyn_abi::{DynSolType as Type, DynSolValue as Value, EventExt, FunctionExt, JsonAbiExt};
use alloy_json_abi::{Event, Function, JsonAbi};
use alloy_primitives::{hex, B256};
use alloy_sol_types::{decode_revert_reason, Panic, Revert, SolError};
use serde_json::{json, Value as Json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Calls a decoder. Before release 1 each takes one more argument, which turns its checks on.
macro_rules! decode {
    ($decoder:path, $($argument:expr),+) => {{
        #[cfg(not(feature = "before-1"))]
        let decoded = $decoder($($argument),+);
        #[cfg(feature = "before-1")]
        let decoded = $decoder($($argument),+, true);
        decoded?
    }};
}

fn bytes(text: &Json) -> Result<Vec<u8>> {
    Ok(hex::decode(text.as_str().ok_or("not hex")?)?)
}

/// Checks no range and no count, so whatever the library's values can hold reaches it.
fn to_library(t: &Type, json: &Json) -> Result<Value> {
    let text = json.as_str().unwrap_or_default();
    let items = json.as_array().into_iter().flatten();
    Ok(match t {
        Type::Bool => Value::Bool(json == true),
        Type::Uint(bits) => Value::Uint(text.parse()?, *bits),
        Type::Int(bits) => Value::Int(text.parse()?, *bits),
        Type::Address => Value::Address(text.parse()?),
        Type::Function => Value::Function(text.parse()?),
        Type::FixedBytes(_) => {
            let data = bytes(json)?;
            let mut word = B256::ZERO;
            word.get_mut(..data.len()).ok_or("more than a word")?.copy_from_slice(&data);
            Value::FixedBytes(word, data.len())
        }
        Type::Bytes => Value::Bytes(bytes(json)?),
        Type::String => Value::String(String::from_utf8(bytes(json)?)?),
        Type::Array(t) => Value::Array(items.map(|item| to_library(t, item)).collect::<Result<_>>()?),
        Type::FixedArray(t, _) => Value::FixedArray(items.map(|item| to_library(t, item)).collect::<Result<_>>()?),
        Type::Tuple(members) => {
            Value::Tuple(members.iter().cycle().zip(items).map(|(t, item)| to_library(t, item)).collect::<Result<_>>()?)
        }
    })
}

fn from_library(value: &Value) -> Json {
    match value {
        Value::Bool(b) => json!(b),
        Value::Uint(n, _) => json!(n.to_string()),
        Value::Int(n, _) => json!(n.to_string()),
        Value::Address(address) => json!(hex::encode_prefixed(address)),
        Value::Function(function) => json!(hex::encode_prefixed(function)),
        Value::FixedBytes(word, size) => json!(hex::encode_prefixed(&word[..*size])),
        Value::Bytes(data) => json!(hex::encode_prefixed(data)),
        Value::String(text) => json!(hex::encode_prefixed(text)),
        Value::Array(items) | Value::FixedArray(items) | Value::Tuple(items) => items.iter().map(from_library).collect(),
    }
}

fn decode_event(event: &Event, request: &Json) -> Result<Json> {
    let topics: Vec<B256> = serde_json::from_value(request["topics"].clone())?;
    let log = decode!(Event::decode_log_parts, event, topics, &bytes(&request["wire"])?);
    let (mut indexed, mut body) = (log.indexed.iter(), log.body.iter());
    let in_order = event.inputs.iter().filter_map(|input| if input.indexed { indexed.next() } else { body.next() });
    Ok(json!({"found": event.name, "value": in_order.map(from_library).collect::<Json>()}))
}

fn read(found: &str, values: &[Value]) -> Json {
    json!({"found": found, "value": values.iter().map(from_library).collect::<Json>()})
}

const NO_ENTRY: &str = "the contract has no such entry";

/// Returns the function that the request means, as the library has it in the whole ABI.
fn function_in(contract: &JsonAbi, request: &Json) -> Result<Function> {
    let meant: Function = serde_json::from_str(&request["abi"].to_string())?;
    if request["contract"].is_null() {
        return Ok(meant);
    }
    let overloads = contract.function(&meant.name).ok_or(NO_ENTRY)?;
    Ok(overloads.iter().find(|f| f.selector() == meant.selector()).ok_or(NO_ENTRY)?.clone())
}

fn contract_of(request: &Json) -> Result<JsonAbi> {
    let entries = &request["contract"];
    Ok(if entries.is_null() { JsonAbi::default() } else { serde_json::from_str(&entries.to_string())? })
}

/// Reads revert data as a caller does, who asks for the reason before looking for a custom error.
fn decode_error(contract: &JsonAbi, wire: &[u8]) -> Result<Json> {
    let reason = decode_revert_reason(wire);
    let (selector, rest) = wire.split_at(wire.len().min(4));
    if reason.is_some() && selector == Revert::SELECTOR {
        return Ok(read("Error", &[Value::String(decode!(Revert::abi_decode, wire).reason)]));
    }
    if reason.is_some() && selector == Panic::SELECTOR {
        return Ok(read("Panic", &[Value::Uint(decode!(Panic::abi_decode, wire).code, 256)]));
    }
    let error = contract.errors().find(|e| e.selector()[..] == *selector).ok_or(NO_ENTRY)?;
    Ok(read(&error.name, &decode!(alloy_json_abi::Error::abi_decode_input, error, rest)))
}

fn decode_entry(op: &str, request: &Json) -> Result<Json> {
    let (contract, wire) = (contract_of(request)?, bytes(&request["wire"])?);
    let (selector, rest) = wire.split_at(wire.len().min(4));
    Ok(match op {
        "decode-named" => read("", &decode!(Function::abi_decode_input, &function_in(&contract, request)?, &wire)),
        "decode-result" => read("", &decode!(Function::abi_decode_output, &function_in(&contract, request)?, &wire)),
        "decode-call" => {
            let function = contract.functions().find(|f| f.selector()[..] == *selector).ok_or(NO_ENTRY)?;
            read(&function.name, &decode!(Function::abi_decode_input, function, rest))
        }
        "decode-error" => decode_error(&contract, &wire)?,
        "decode-log" => {
            let topic = bytes(&request["topics"][0])?;
            decode_event(contract.events().find(|e| e.selector()[..] == topic).ok_or(NO_ENTRY)?, request)?
        }
        _ => decode_event(&serde_json::from_str(&request["abi"].to_string())?, request)?,
    })
}

fn encode_entry(op: &str, request: &Json, values: &[Value]) -> Result<Vec<u8>> {
    let contract = contract_of(request)?;
    Ok(match op {
        "encode-named" => function_in(&contract, request)?.abi_encode_input_raw(values)?,
        "encode-call" => function_in(&contract, request)?.abi_encode_input(values)?,
        "encode-result" => function_in(&contract, request)?.abi_encode_output(values)?,
        "encode-deploy" => contract.constructor.as_ref().ok_or(NO_ENTRY)?.abi_encode_input(values)?,
        _ => {
            let meant: alloy_json_abi::Error = serde_json::from_str(&request["abi"].to_string())?;
            contract.errors().find(|e| e.selector() == meant.selector()).ok_or(NO_ENTRY)?.abi_encode_input(values)?
        }
    })
}

fn answer(request: &Json) -> Result<Json> {
    let wire = |data: &[u8]| Ok(json!({"wire": hex::encode_prefixed(data)}));
    let op = request["op"].as_str().unwrap_or_default();
    match op {
        "hello" => {
            let ops = [
                "arguments", "range", "resource", "selector", "selector-abi", "packed", "decode-event", "encode-named",
                "decode-named", "encode-call", "decode-call", "encode-result", "decode-result", "encode-error",
                "decode-error", "encode-deploy", "decode-log",
            ];
            return Ok(json!({"name": "alloy", "ops": ops}));
        }
        "selector" => return wire(&Function::parse(request["signature"].as_str().unwrap_or_default())?.selector()[..]),
        "selector-abi" => return wire(&serde_json::from_str::<Function>(&request["abi"].to_string())?.selector()[..]),
        _ if op.starts_with("decode-") => return decode_entry(op, request),
        _ => {}
    }
    let is_list = request["types"].is_array();
    let as_list = |json: &Json| if is_list { json.clone() } else { json!([json]) };
    let texts: Vec<String> = serde_json::from_value(as_list(&request[if is_list { "types" } else { "type" }]))?;
    let list = Type::Tuple(texts.iter().map(|text| Ok(Type::parse(text)?)).collect::<Result<_>>()?);
    if op == "decode" {
        let items = from_library(&list.abi_decode_params(&bytes(&request["wire"])?)?);
        return Ok(json!({"value": if is_list { &items } else { &items[0] }}));
    }
    let value = to_library(&list, &as_list(&request["value"]))?;
    if op.starts_with("encode-") {
        return wire(&encode_entry(op, request, value.as_tuple().unwrap_or_default())?);
    }
    if !list.matches(&value) {
        return Err("the value does not match the type".into());
    }
    wire(&if op == "packed" { value.abi_encode_packed() } else { value.abi_encode_params() })
}

fn main() -> Result<()> {
    for line in std::io::stdin().lines() {
        let request: Json = serde_json::from_str(&line?)?;
        let mut response = match std::panic::catch_unwind(|| answer(&request).map_err(|error| error.to_string())) {
            Ok(Ok(response)) => response,
            Ok(Err(error)) => json!({"error": error}),
            Err(_) => json!({"panic": "the library panicked"}),
        };
        response["id"] = request["id"].clone();
        println!("{response}");
    }
    Ok(())
}
