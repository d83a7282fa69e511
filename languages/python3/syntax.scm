; What the nodes of Python's syntax tree mean. `Mark` in crates/lang describes each capture.

; Names and scopes

(identifier) @name
(attribute attribute: (identifier) @label)
(keyword_argument name: (identifier) @label @keep)

[(function_definition) (lambda)] @scope
(class_definition) @scope @public
[
  (list_comprehension)
  (set_comprehension)
  (dictionary_comprehension)
  (generator_expression)
] @scope @comprehension

(function_definition name: (identifier) @outer @target @export)
(class_definition name: (identifier) @outer @target @export)
(class_definition superclasses: (argument_list) @outer)
(function_definition return_type: (type) @outer)
(typed_parameter type: (type) @outer)
(default_parameter name: (identifier) @parameter value: (_) @outer)
(typed_default_parameter name: (identifier) @parameter type: (type) @outer value: (_) @outer)
(for_in_clause right: (_) @iterable)

[(parameters) (lambda_parameters)] @parameter
(assignment left: (_) @target)
(augmented_assignment left: (_) @target)
(for_statement left: (_) @target)
(for_in_clause left: (_) @target)
[(as_pattern_target) (delete_statement)] @target
(named_expression name: (identifier) @leak)
[
  (as_pattern_target)
  (delete_statement)
  (dictionary_splat_pattern)
  (expression_list)
  (lambda_parameters)
  (list)
  (list_pattern)
  (list_splat)
  (list_splat_pattern)
  (parameters)
  (parenthesized_expression)
  (pattern_list)
  (tuple)
  (tuple_pattern)
  (typed_parameter)
] @pattern

; Names that must stay

(dotted_name (identifier) @keep)
(aliased_import alias: (identifier) @keep)
(global_statement (identifier) @keep)
(nonlocal_statement (identifier) @keep)
((identifier) @keep (#match? @keep "^__"))
(wildcard_import) @keeps-globals
[(dictionary_splat) (dictionary_splat_pattern)] @keeps-parameters

; A top-level name may hold the entry function, unless its value is plainly something else.
((assignment left: (identifier) @export right: (_) @_value)
  (#not-match? @_value "^([-\\d'\"\\[{][^()]*[\\d'\"\\]}]|\\d|(range|enumerate|len|zip|sum|print|input)|(int|float|str|list|set|range|len|input|sorted|map)\\(.*\\))$"))
(assignment left: (pattern_list (identifier) @export) right: (expression_list))
(named_expression name: (identifier) @export)

((identifier) @builtin
  (#match? @builtin "^(abs|aiter|all|anext|any|ascii|bin|bool|bytearray|bytes|callable|chr|classmethod|compile|complex|copyright|credits|delattr|dict|divmod|enumerate|exit|filter|float|format|frozenset|getattr|hasattr|hash|hex|id|input|int|isinstance|issubclass|iter|len|license|list|map|max|memoryview|min|next|object|oct|open|ord|pow|print|property|quit|range|repr|reversed|round|set|setattr|slice|sorted|staticmethod|str|sum|super|tuple|type|zip|[A-Z][a-zA-Z]{3,})$"))

((call function: (identifier) @peek) (#any-of? @peek "eval" "exec" "locals" "globals" "vars" "dir"))
((identifier) @reflect
  (#match? @reflect "^(eval|exec|locals|globals|vars|dir|help|breakpoint|inspect|timeit|modules|builtins|_getframe|[a-z]+_frame|f_[a-z]+|co_[a-z]+|__(main|builtins|code|dict|globals|closure|qualname|annotations|kwdefaults|import)__)$|[^\\x00-\\x7f]"))
((attribute attribute: (identifier) @reflect) (#eq? @reflect "__name__"))
(interpolation "=" @reflect)
(format_expression "=" @reflect)
[(match_statement) (type_parameter) (type_alias_statement)] @reflect

; Layout

((comment) @verbatim (#match? @verbatim "coding[:=]"))
[(print_statement) (exec_statement)] @verbatim

[(comment) (line_continuation) ";"] @blank
(string) @atom
((string) @requotable (#match? @requotable "^[a-zA-Z]*['\"][^'\"\\n]*['\"]$"))
(block) @block
[
  (assert_statement)
  (break_statement)
  (continue_statement)
  (delete_statement)
  (expression_statement)
  (future_import_statement)
  (global_statement)
  (import_from_statement)
  (import_statement)
  (nonlocal_statement)
  (pass_statement)
  (raise_statement)
  (return_statement)
] @statement
[
  (class_definition)
  (decorator)
  (elif_clause)
  (else_clause)
  (except_clause)
  (finally_clause)
  (function_definition)
] @line

(import_statement name: (_) @module) @import
(function_definition) @inert
(expression_statement (assignment right: (lambda))) @inert

; What may go

[(if_clause) (for_in_clause) (elif_clause) (else_clause) (decorator) (assert_statement)] @optional
(expression_statement . (string) .) @optional
(_ [":" "->"] @optional . (type) @optional)
