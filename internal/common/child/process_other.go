//go:build !unix

package child

import "os/exec"

// Here only the process itself is killed, not its children.
func ownGroup(*exec.Cmd) {}
