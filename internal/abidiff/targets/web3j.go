package targets

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
			// The cache outlives a change of JDK, so the classes must load on the oldest.
			{"javac", "--release", "17", "-cp", "lib/*", "Web3jAdapter.java"},
		}}.build(ctx)
	if err != nil {
		return run, err
	}
	path := []string{".", "lib/*"}
	if from.checkout != "" {
		classes := func(module string) string { return filepath.Join(from.checkout, module, "build/classes/java/main") }
		if _, err := os.Stat(classes("core")); err != nil {
			return run, fmt.Errorf("run `./gradlew :core:classes` in the checkout first: %w", err)
		}
		path = append([]string{classes("abi"), classes("core"), classes("utils")}, path...)
		run.version = "from a checkout"
	}
	run.argv = []string{"java", "-XX:+UseSerialGC", "-Xms32m", "-cp", strings.Join(path, string(os.PathListSeparator))}
	if o.MemoryMiB > 0 {
		run.argv = append(run.argv, fmt.Sprintf("-Xmx%dm", o.MemoryMiB/4))
	}
	run.argv, run.snippet = append(run.argv, "Web3jAdapter"), javaSnippet
	return run, nil
}
