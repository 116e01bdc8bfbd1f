"""The help page's examples. A test runs each on `examples/`."""

EXAMPLES = {
    "Text": [
        ("emit", "That substring, in any case. For a name, definitions come first."),
        ("Builder", "A capital letter makes case matter."),
        ("Builder case:no", "case:yes and case:no override that."),
        ('"alloca i64"', 'Quotes keep spaces. Inside them, \\" is a quote and \\\\ a backslash.'),
        ("->emit(", "Punctuation, sigils and :: are ordinary characters."),
        ("full:for.cond", "The same as the word alone."),
        (r"/i(32|64) %\w+/", "An RE2 regex, within a line."),
    ],
    "Symbols": [
        ("defs:Builder", "Definitions, of locals too. Case matters."),
        ("refs:Builder", "Definitions and references, but no comments."),
        ("refs:@main", "With a sigil, only that sort of name."),
        ("defs:Builder::*", "A qualified name. * and ? are wildcards."),
        ("refs:std::string", "Where no symbol has a qualified name, code that spells it counts."),
        ("refs:ptr kind:type", "IR's types, opcodes and attributes count."),
    ],
    "IR by its shape": [
        ('shape:"add X, 1"', "An opcode and its operands, without types. add takes either order."),
        ('shape:"store (add (load P), C), P"', "Parentheses hold what defines an operand."),
        ('shape:"icmp sle i64 _, _"', "A flag, a predicate or a type is required only if written."),
        ('shape:"br (oneuse icmp _, _), ..."', "One use. ... stands for the remaining operands."),
        ('shape:"call _(X, ...)"', "A call. @llvm.ctpop(X) covers all its overloads."),
        ('shape:"add (phi), 1" role:comment', "In CHECK lines: what the optimizer leaves."),
        ('shape:"%a = load i64, ptr %p  %b = add i64 %a, 1"', "Pasted IR stands for its shape."),
    ],
    "Filters": [
        ("ret path:emitted", "A substring of the path, a glob such as *.td, or a /regex/."),
        ("for.cond lang:cpp", "llvm, c, cpp, objc, tablegen or a name of Pygments'. Also type:."),
        ("defs:* kind:class", "function, method, class, field, local, parameter, global, label..."),
        ("loop role:comment", "definition, declaration, reference, call, read, write, string..."),
        ("project:PROJECT", "One project."),
        ("finding:unexpected", "Also expected, error, warning, note, or a part of a message."),
    ],
    "Combining, file by file": [
        ("phi br", "Both. AND and + may be written."),
        ("phi OR alloca", "Either."),
        ("define -phi", "Not. NOT may be written. - negates before a letter, a quote, / or (."),
        ("(phi OR alloca) -path:broken", "Parentheses group, unless one word holds both."),
    ],
}
