; What the nodes of Ruby's syntax tree mean. `Mark` in crates/lang describes each capture.

(identifier) @name
(call method: (identifier) @label)
(method name: (identifier) @label @keep)
(method) @scope
(assignment left: (identifier) @target @export)
(assignment left: [(element_reference) (left_assignment_list)] @target)
(operator_assignment left: (_) @target)
(for pattern: (_) @target)
[(method_parameters) (block_parameters) (lambda_parameters)] @parameter
(optional_parameter name: (identifier) @parameter)
[
  (block_parameters)
  (destructured_parameter)
  (lambda_parameters)
  (left_assignment_list)
  (method_parameters)
  (splat_parameter)
] @pattern
; A string is one token here, so the variables in it are not seen.
(interpolation) @reflect
((identifier) @reflect (#any-of? @reflect "eval" "binding"))

(comment) @blank
[(string) (regex) (string_array) (symbol_array) (subshell) (heredoc_body)] @atom
[(block_body) (body_statement) (then) (else) (do)] @block
((string) @requotable (#match? @requotable "^.[^'\"\\\\#]*.$"))
(parenthesized_statements (_) @body)
[(else) (elsif)] @optional
((argument_list) @spaced (#not-match? @spaced "^[\"'$@]"))
(conditional condition: (_) @_test consequence: (_) @spaced (#match? @_test "\\.\\w+[?!]?$"))
