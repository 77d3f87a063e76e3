package targets

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

func init() { registerLibrary("alloy", prepareAlloy) }

const alloyManifest = `[package]
name = "adapter"
version = "0.0.0"
edition = "2021"

[[bin]]
name = "adapter"
path = "main.rs"

[features]
default = [%s]
before-1 = []

# It behaves as a release build does, and builds in far less time.
[profile.dev]
debug = false
debug-assertions = false
overflow-checks = false

# Its users' own tests have these checks, and a release of it failed one on all revert data.
[profile.dev.package.alloy-sol-types]
overflow-checks = true

[workspace]

[dependencies]
serde_json = "1"
`

var lockedAlloy = regexp.MustCompile(`name = "alloy-dyn-abi"\s+version = "(.*)"`)

// prepareAlloy builds the adapter with the newest alloy 1, a release, or a checkout of alloy-rs/core.
func prepareAlloy(ctx context.Context, o LibraryOptions) (run launch, err error) {
	from, err := parseSource(o.Source)
	if err = cmp.Or(err, need("alloy", "Rust, with rustup", "cargo")); err != nil {
		return run, err
	}
	features := ""
	if strings.HasPrefix(from.release, "0.") {
		features = `"before-1"`
	}
	manifest := fmt.Sprintf(alloyManifest, features)
	// sol-types and the parser hold much of the codec, so they are of the same release.
	for _, crate := range []string{"dyn-abi", "json-abi", "primitives", "sol-types", "sol-type-parser"} {
		spec := `"1"`
		if from.checkout != "" {
			spec = "{ path = " + quoted([]byte(filepath.Join(from.checkout, "crates", crate))) + " }"
		} else if from.release != "" {
			spec = `"=` + from.release + `"`
		}
		manifest += "alloy-" + crate + " = " + spec + "\n"
	}
	dir, err := project{name: "alloy", always: from.checkout != "",
		files: map[string]string{"Cargo.toml": manifest, "main.rs": adapterSource("alloy.rs")},
		steps: [][]string{{"cargo", "build", "--quiet", "--target-dir", "target"}}}.build(ctx)
	if err != nil {
		return run, err
	}
	lock, err := os.ReadFile(filepath.Join(dir, "Cargo.lock"))
	if m := lockedAlloy.FindSubmatch(lock); m != nil {
		run.version = string(m[1])
	}
	run.argv, run.snippet = []string{filepath.Join(dir, "target", "debug", "adapter")}, rustSnippet
	return run, err
}

func rustSnippet(c call) diff.Reproduction {
	value := "DynSolValue::Tuple(vec![" + c.arguments(rustSyntax) + "])"
	// The adapter parses the type, which alloy may refuse.
	expression := fmt.Sprintf("DynSolType::parse(%q).and(Ok(hex::encode(%s.abi_encode_params())))",
		c.args.Signature(), value)
	switch {
	case c.is(protocol.Selector):
		expression = fmt.Sprintf("Function::parse(%q).map(|f| f.selector())", c.Signature)
	case c.is(protocol.SelectorABI):
		expression = `serde_json::from_str::<Function>(r#"` + c.entry() + `"#).map(|f| f.selector())`
	case c.is(protocol.Packed):
		expression = "hex::encode(" + value + ".abi_encode_packed())"
	case protocol.Op(c.Op).ReadsLog():
		topics := joined(c.Topics, func(_ int, t protocol.Bytes) string { return fmt.Sprintf(`b256!("%x")`, t) })
		expression = fmt.Sprintf(`serde_json::from_str::<Event>(r#"%s"#)?.decode_log_parts([%s], &hex::decode(%s)?)`,
			c.entry(), topics, c.wire(rustHex))
	case c.ABI != nil:
		expression = rustEntryCall(c)
	case c.Wire != nil:
		expression = fmt.Sprintf("DynSolType::parse(%q)?.abi_decode_params(&hex::decode(%s)?)",
			c.args.Signature(), c.wire(rustHex))
	}
	return program("rust", ".rs", fmt.Sprintf(rustProgram, expression))
}

// rustEntryCall calls the entry itself, since alloy leaves it to its caller to find one.
func rustEntryCall(c call) string {
	kind := map[string]string{"function": "Function", "error": "alloy_json_abi::Error", "constructor": "Constructor"}
	entry := fmt.Sprintf(`serde_json::from_str::<%s>(r#"%s"#)?`, kind[c.ABI.Type], c.entry())
	switch op := protocol.Op(c.Op); {
	case op == protocol.DecodeResult:
		return entry + ".abi_decode_output(&hex::decode(" + c.wire(rustHex) + ")?)"
	case op == protocol.DecodeError:
		wire := "&hex::decode(" + c.wire(rustHex) + ")?"
		reason := "alloy_sol_types::decode_revert_reason(" + wire + ")"
		return "(" + reason + ", " + entry + ".abi_decode_input(" + wire + "[4..]))"
	case op.Finds():
		return entry + ".abi_decode_input(&hex::decode(" + c.wire(rustHex) + ")?[4..])"
	case op.Reads():
		return entry + ".abi_decode_input(&hex::decode(" + c.wire(rustHex) + ")?)"
	}
	method := "abi_encode_input"
	if c.is(protocol.EncodeResult) {
		method = "abi_encode_output"
	} else if c.is(protocol.EncodeNamed) {
		method = "abi_encode_input_raw"
	}
	return fmt.Sprintf("%s.%s(&[%s]).map(hex::encode)", entry, method, c.arguments(rustSyntax))
}

const rustProgram = `#[allow(unused_imports)]
use {alloy_dyn_abi::*, alloy_json_abi::{Constructor, Event, Function}, alloy_primitives::{b256, hex, B256}};

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    println!("{:?}", %s);
    Ok(())
}`

func rustSyntax(t *model.Type, v protocol.Unchecked, items string) string {
	parsed, data := fmt.Sprintf("%q.parse()?", v), fmt.Sprintf("hex::decode(%q)?", v)
	return "DynSolValue::" + map[model.Kind]string{
		model.Bool:       fmt.Sprintf("Bool(%s)", v),
		model.Uint:       fmt.Sprintf("Uint(%s, %d)", parsed, t.Size),
		model.Int:        fmt.Sprintf("Int(%s, %d)", parsed, t.Size),
		model.Address:    "Address(" + parsed + ")",
		model.Function:   "Function(" + parsed + ")",
		model.FixedBytes: fmt.Sprintf("FixedBytes(B256::right_padding_from(&%s), %d)", data, len(v.Bytes)),
		model.Bytes:      "Bytes(" + data + ")",
		model.String:     "String(String::from_utf8(" + data + ")?)",
		model.Array:      "Array(vec![" + items + "])",
		model.FixedArray: "FixedArray(vec![" + items + "])",
		model.Tuple:      "Tuple(vec![" + items + "])",
	}[t.Kind]
}
