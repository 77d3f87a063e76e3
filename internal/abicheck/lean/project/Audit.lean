import Lean
/-! Checks what a built project has proved: `lake env lean --run Audit.lean THEOREM CLAIM ...`.

This program does not import the project, but loads its constants as data. So no macro, notation or instance of a
proof's can reach it, and nothing that a proof prints can pass for its output. -/
open Lean

def audit (name claim : String) : CoreM Unit := do
  let name' := Name.str `Abi name
  let statement := Expr.app (.const (.str `Abi claim) []) (.const `Abi.grammar [])
  let some (.thmInfo found) := (← getEnv).find? name' | return
  if found.type == statement then
    IO.println s!"{name} proves {claim} from {(← collectAxioms name').toList}"

def auditAll : List String → CoreM Unit
  | name :: claim :: rest => do audit name claim; auditAll rest
  | _ => pure ()

def main (arguments : List String) : IO Unit := do
  initSearchPath (← findSysroot)
  -- `Abi.Grammar` brings the claims and the rules, and no proof. Another definition of one of them fails to load.
  let env ← importModules #[{ module := `Abi.Grammar }, { module := `Abi }] {} (loadExts := false)
  (auditAll arguments).toIO' { fileName := "Audit.lean", fileMap := default, maxHeartbeats := 0 } { env }
