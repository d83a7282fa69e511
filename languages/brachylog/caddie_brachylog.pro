% Runs a Brachylog source on the term on standard input. It prints the output variable, or, if the
% source leaves that free, whether it succeeded.
:- initialization(main, main).

main([Interpreter, Source|_]) :-
    consult(Interpreter),
    read_file_to_string(Source, Text, [encoding(utf8)]),
    read_string(user_input, _, Given),
    split_string(Given, "", " \n", [Trimmed]),
    atom_string(Code, Text),
    string_chars(Trimmed, Characters),
    phrase(with_underscores(Written), Characters),
    ( Trimmed == "" -> Input = ignore ; atom_chars(Input, Written) ),
    (   run_from_atom(Code, Input, Output)
    ->  ( sub_atom(Code, _, _, _, Write), memberchk(Write, [w, 'ẉ']) -> true
        ; var(Output) -> writeln(true)
        ; print(Output), nl
        )
    ;   writeln(false)
    ).

% Brachylog writes -3 as _3. A string keeps its hyphens.
with_underscores(['"'|Rest]) --> ['"'], !, string_end(Rest).
with_underscores(['_', Digit|Rest]) -->
    ['-', Digit], { char_type(Digit, digit(_)) }, !, with_underscores(Rest).
with_underscores([Other|Rest]) --> [Other], !, with_underscores(Rest).
with_underscores([]) --> [].

string_end(['"'|Rest]) --> ['"'], !, with_underscores(Rest).
string_end([\, Escaped|Rest]) --> [\, Escaped], !, string_end(Rest).
string_end([Other|Rest]) --> [Other], !, string_end(Rest).
string_end([]) --> [].
