package compilers

// A solcoreSyntax has the formats in which one of Core Solidity's two syntaxes differs from the other.
type solcoreSyntax struct {
	extension, imports string
	// applied takes a type's name and its arguments, and enum a name and its constructors, with between between them.
	applied, enum, between string
	// function and method take a name, the parameters and the result.
	function, method string
	// choose takes the arms, and each arm its number and its result.
	choose, arm string
}

// solcSyntax is that of Solcore 23dbcdda.
var solcSyntax = solcoreSyntax{
	extension: ".solc",
	imports:   "import std.{*};\nimport std.dispatch.{*};\nimport std.Generic.{*};\nimport std.ABIGeneric.{*};\n",
	applied:   "%s(%s)", enum: "data %s = %s;", between: " | ",
	function: "function %s(%s) -> %s {", method: "public function %s(%s) -> %s {",
	choose: "    match n {\n%s    | _ => return abi_encode(which);\n    }\n", arm: "    | %d => return %s;\n",
}

// solSyntax is that of later revisions, such as 0976798e.
var solSyntax = solcoreSyntax{
	extension: ".sol",
	imports: "import * from std;\nimport * from std.dispatch;\nimport * from std.Generic;\n" +
		"import * from std.ABIGeneric;\n",
	applied: "%s<%s>", enum: "enum %s { %s }", between: ", ",
	function: "function %s(%s) returns (%s) {", method: "function %s(%s) public returns (%s) {",
	choose: "%s    return abi_encode(which);\n", arm: "    if (n == %d) { return %s; }\n",
}
