package targets

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

func init() { registerLibrary("web3j", prepareWeb3j) }

// web3jRelease is the newest that runs on Java 17.
const web3jRelease = "4.13.0"

// prepareWeb3j builds the adapter with a release. The classes of a built checkout go before that release's.
func prepareWeb3j(ctx context.Context, o LibraryOptions) (run launch, err error) {
	from, err := parseSource(o.Source)
	if err = cmp.Or(err, need("web3j", "a JDK, 17 or later, and Maven", "java", "javac", "mvn")); err != nil {
		return run, err
	}
	run.version = cmp.Or(from.release, web3jRelease)
	run.dir, err = project{name: "web3j",
		files: map[string]string{"pom.xml": adapterSource("pom.xml"),
			"Web3jAdapter.java": adapterSource("Web3jAdapter.java")},
		steps: [][]string{
			{"mvn", "--quiet", "--batch-mode", "dependency:copy-dependencies", "-DoutputDirectory=lib",
				"-Dweb3j.version=" + run.version},
			{"javac", "-cp", "lib/*", "Web3jAdapter.java"},
		}}.build(ctx)
	if err != nil {
		return run, err
	}
	path := []string{".", "lib/*"}
	if from.checkout != "" {
		classes := func(module string) string { return filepath.Join(from.checkout, module, "build/classes/java/main") }
		if _, err := os.Stat(classes("abi")); err != nil {
			return run, fmt.Errorf("run `./gradlew :abi:classes` in the checkout first: %w", err)
		}
		path, run.version = append([]string{classes("abi"), classes("utils")}, path...), "from a checkout"
	}
	run.argv = []string{"java", "-XX:+UseSerialGC", "-Xms32m", "-cp", strings.Join(path, string(os.PathListSeparator))}
	if o.MemoryMiB > 0 {
		run.argv = append(run.argv, fmt.Sprintf("-Xmx%dm", o.MemoryMiB/4))
	}
	run.argv, run.snippet = append(run.argv, "Web3jAdapter"), javaSnippet
	return run, nil
}

func javaSnippet(c call) diff.Reproduction {
	values := "List<Type> values = List.of(" + joined(c.values, func(i int, v protocol.Unchecked) string {
		t := c.args.Parts[i]
		literal := javaSyntax(t, v, syntax(javaSyntax).items(t, v.Items))
		return fmt.Sprintf("TypeDecoder.instantiateType(%q, %s)", t.Signature(), literal)
	}) + ");\n"
	source := values + "System.out.println(FunctionEncoder.encodeConstructor(values));"
	switch {
	case c.is(protocol.Packed):
		source = values + "values.forEach(value -> System.out.print(TypeEncoder.encodePacked(value)));"
	case c.Wire != nil:
		types := joined(c.args.Parts, func(_ int, t *model.Type) string {
			return fmt.Sprintf("(TypeReference<Type>) TypeReference.makeTypeReference(%q)", t.Signature())
		})
		arguments := c.wire(javaHex) + ", List.of(" + types + ")"
		source = "List<Type> values = FunctionReturnDecoder.decode(" + arguments + ");\n" +
			"values.forEach(value -> System.out.println(plain(value)));"
	}
	return program("java", ".java", fmt.Sprintf(javaProgram, indented("    ", source)))
}

const javaProgram = `import java.math.BigInteger;
import java.util.List;
import org.web3j.abi.*;
import org.web3j.abi.datatypes.Type;
import org.web3j.utils.Numeric;

class Snippet {
  static Object plain(Type<?> t) {
    if (t.getValue() instanceof List<?> items) return items.stream().map(item -> plain((Type<?>) item)).toList();
    return t.getValue() instanceof byte[] data ? Numeric.toHexString(data) : t.getValue();
  }

  public static void main(String[] args) throws Exception {
%s
  }
}`

func javaSyntax(t *model.Type, v protocol.Unchecked, items string) string {
	text := strconv.Quote(v.String())
	switch {
	case v.Bool != nil:
		return v.String()
	case v.Number != nil:
		return "new BigInteger(" + text + ")"
	case t.Kind == model.String:
		return quoted(v.Bytes)
	case t.Kind == model.Address:
		return text
	case t.Kind.IsAtom():
		return "Numeric.hexStringToByteArray(" + text + ")"
	}
	return "List.of(" + items + ")"
}
