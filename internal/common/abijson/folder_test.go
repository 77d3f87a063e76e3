//go:build unix

package abijson_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/dev/testenv"
)

const other = `{"contractName":"U","abi":[{"type":"function","name":"g","inputs":[]}],"deployedBytecode":"0x6002"}`

// besideAnArtifact reads a folder that has one good artifact, and what fill puts there.
func besideAnArtifact(t *testing.T, fill func(dir string) error) *abijson.Set {
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "T.abi"), []byte(abi))
	if err := fill(dir); err != nil {
		t.Fatal(err)
	}
	return testenv.Must(abijson.Read(dir))
}

func besideAFile(t *testing.T, text string) *abijson.Set {
	return besideAnArtifact(t, func(dir string) error {
		return os.WriteFile(filepath.Join(dir, "U.json"), []byte(text), 0o644)
	})
}

func TestADamagedArtifactIsNamed(t *testing.T) {
	texts := []string{`{"abi":null,"deployed_bytecode":"0x60"}`, `{"abi":{}}`, "version https://git-lfs\noid 1\n",
		`{"status":"0","result":"Contract source code not verified"}`, `{"a":{"b":{"c":` + other + `}}}`, other + "}"}
	for length := range len(other) {
		texts = append(texts, other[:length])
	}
	for _, text := range texts {
		if unread := besideAFile(t, text).Unread(); len(unread) != 1 || !strings.Contains(unread[0], "U.json") {
			t.Errorf("%q: %q", text, unread)
		}
	}
}

func TestOtherJSONIsPassedOver(t *testing.T) {
	for _, text := range []string{`{"name":"p"}`, "// mine\n{\n// why\n\"a\": {},\n}", `{"outputs":["abi"]}`, "7"} {
		if set := besideAFile(t, text); len(set.Unread()) > 0 || set.Skipped != 1 {
			t.Errorf("%q: %q", text, set.Unread())
		}
	}
}

func TestALineBeforeTheJSONIsPassedOver(t *testing.T) {
	if set := besideAFile(t, "Compiling 1 file\r\n\r\n"+other); len(set.Contracts) != 2 || len(set.Unread()) > 0 {
		t.Errorf("%+v", set)
	}
}

func TestLinksAreFollowedOnce(t *testing.T) {
	elsewhere := t.TempDir()
	testenv.WriteFile(t, filepath.Join(elsewhere, "U.json"), []byte(other))
	set := besideAnArtifact(t, func(dir string) error {
		for name, target := range map[string]string{"a": elsewhere, "b": elsewhere, "loop": ".", "lost": "absent"} {
			if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
				return err
			}
		}
		return nil
	})
	unread := set.Unread()
	if len(set.Contracts) != 2 || set.Copies != 0 || len(unread) != 1 || !strings.Contains(unread[0], "lost") {
		t.Errorf("%+v", set)
	}
}

func TestAPipeIsNamedAndNotOpened(t *testing.T) {
	for _, name := range []string{"U.json", "T.bin", "T.bin-runtime"} {
		set := besideAnArtifact(t, func(dir string) error { return syscall.Mkfifo(filepath.Join(dir, name), 0o644) })
		if unread := set.Unread(); len(unread) != 1 || !strings.Contains(unread[0], "no regular file") {
			t.Errorf("%s: %q", name, unread)
		}
	}
}

func TestStructsThatCannotBeWrittenOut(t *testing.T) {
	unread := testenv.Must(abijson.Read("testdata/recursive-struct.abi")).Unread()
	if len(unread) != 10 || !strings.Contains(unread[9], "Node holds itself") {
		t.Errorf("%q", unread)
	}
	text := "function f(S60 s)\nfunction g(S1 s)\nstruct S0 { bool b; }\n"
	for i := range 60 {
		text += fmt.Sprintf("struct S%d { S%d a; S%[2]d b; }\n", i+1, i)
	}
	set := testenv.Must(read(t, text))
	if unread := set.Unread(); len(unread) != 1 || !strings.Contains(unread[0], "too long") {
		t.Errorf("%q", unread)
	}
}

func TestExplorersAnd0xGiveANameAndCode(t *testing.T) {
	for kind, text := range map[string]string{
		"Sourcify": `{"abi":` + abi + `,"compilation":{"name":"Vault","fullyQualifiedName":"src/V.sol:Vault"},
			"creationBytecode":{"onchainBytecode":"0x6002ff","recompiledBytecode":"0x6002"},
			"runtimeBytecode":{"onchainBytecode":"0x6001","recompiledBytecode":"0x6000","immutableReferences":null}}`,
		"Blockscout": `{"abi":` + abi + `,"name":"Vault","creation_bytecode":"0x6002","deployed_bytecode":"0x6001"}`,
		"0x": `{"contractName":"Vault","compilerOutput":{"abi":` + abi + `,
			"evm":{"bytecode":{"object":"0x6002"},"deployedBytecode":{"object":"0x6001"}}}}`,
	} {
		c := testenv.Must(read(t, text)).Contracts[0]
		if c.Name != "Vault" || c.Creation.Text != "6002" || c.Runtime.Text != "6001" || c.Unread != nil {
			t.Errorf("%s: %+v", kind, c)
		}
	}
}
