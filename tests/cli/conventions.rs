//! Under a site's customs, the judge finds how an answer takes its input and gives its result.

use serde_json::Value;

use crate::support::{Desk, has};

/// A desk with the folder `c`. In a case's input, `;` stands between the arguments.
pub fn challenge(settings: &str, cases: &[(&str, &str)]) -> Desk {
    let case = |(input, answer): &(&str, &str)| {
        format!("[[cases]]\ninput = {:?}\nanswer = {answer:?}\n", input.replace(';', "\n"))
    };
    let desk = Desk::new();
    desk.write(
        "c/challenge.toml",
        format!("format = 1\n{settings}\n{}", String::from_iter(cases.iter().map(case))),
    );
    desk
}

pub fn cgse(kind: &str, cases: &[(&str, &str)]) -> Desk {
    challenge(&format!("customs = 'cgse'\nkind = '{kind}'"), cases)
}

pub fn judge(desk: &Desk, extension: &str, source: &str) -> Value {
    desk.judge("c", &format!("a.{extension}"), source, &[])
}

/// Each source must pass, in a convention that has these words.
#[track_caller]
pub fn assert_accepted(desk: &Desk, rows: &[(&str, &str, &str)]) {
    for (extension, source, words) in rows {
        let report = judge(desk, extension, source);
        assert_eq!(report["verdict"], "accepted", "{source}: {report}");
        let own: Vec<&str> = report["convention"].as_str().unwrap().split(' ').collect();
        assert!(words.split(' ').all(|word| own.contains(&word)), "{source}: {own:?}");
    }
}

/// Each source must fail, for a reason that has these words.
#[track_caller]
pub fn assert_rejected(desk: &Desk, rows: &[(&str, &str, &str)]) {
    for (extension, source, words) in rows {
        let report = judge(desk, extension, source);
        assert!(
            report["reason"].as_str().is_some_and(|it| it.contains(words)),
            "{source}: {report}"
        );
    }
}

/// Drop the first n items of a list.
fn drop_first() -> Desk {
    cgse(
        "value",
        &[
            ("[4,5,6];1", "[5,6]"),
            ("[7,10,8,9];2", "[8,9]"),
            ("[3];1", "[]"),
            ("[1,22];0", "[1,22]"),
        ],
    )
}

#[test]
fn a_function_may_take_its_arguments_in_any_way() {
    if !has(&["python3"]) {
        return;
    }
    assert_accepted(
        &drop_first(),
        &[
            ("py", "lambda a,n:a[n:]", "function separate order=1,2 returns"),
            ("py", "lambda n:lambda a:a[n:]", "curried order=2,1"),
            ("py", "lambda p:iter(p[0][p[1]:])", "one-list"),
            ("py", "lambda n,*a:a[n:]", "spread order=2,1"),
            ("py", "def f(n,a):del a[:n]", "in-place=2"),
            ("py", "lambda a,n:print(*a[n:])", "prints writes=space"),
            ("py", "lambda a,n:','.join(map(str,a[n:]))", "returns-text writes=comma"),
        ],
    );
}

#[test]
fn a_program_may_read_and_write_in_any_usual_notation() {
    if !has(&["perl", "python3"]) {
        return;
    }
    assert_accepted(
        &drop_first(),
        &[
            ("py", "print(eval(input())[int(input()):]);1/0", "stdin reads=plain writes=lists"),
            (
                "pl",
                "$n=<>;@a=split' ',<>;print qq(@a[$n..$#a])",
                "order=2,1 reads=space writes=space",
            ),
            ("pl", "$n=pop;print$_,$/for@ARGV[$n..$#ARGV]", "argv spread writes=newline"),
        ],
    );
}

#[test]
fn one_convention_must_hold_for_every_case() {
    if !has(&["python3"]) {
        return;
    }
    assert_rejected(
        &drop_first(),
        &[
            ("py", "lambda a,n:[5,6]", "expected"),
            ("py", "lambda a,n:a[n:]if n else print(*a)", "prints"),
            ("py", "lambda a,n:print(*a[n:],sep=', '[n%2])", "expected"),
            ("py", "lambda a,n:print(*a[n:],sep='')", "expected"),
        ],
    );
    let difference = cgse("value", &[("5;3", "2"), ("3;5", "-2"), ("9;1", "8")]);
    assert_rejected(&difference, &[("py", "lambda a,b:abs(a-b)", "expected -2, found 2")]);
}

#[test]
fn a_failure_is_told_in_the_convention_that_the_answer_meant() {
    if !has(&["python3"]) {
        return;
    }
    let desk = drop_first();
    desk.write("a.py", "lambda n:lambda a:a[n:]if a[0]-4else a");
    let ran = desk.run(&["judge", "c", "a.py"]);
    ran.expect(1, "expected [5,6], found [4,5,6]");
    ran.expect(1, "an unnamed function, curried, taking its arguments in the order 2, 1");
    ran.expect(1, "input\n  1\n  [4,5,6]\n").expect(1, "--convention 'function curried order=2,1");
}

#[test]
fn a_sidecar_pins_the_convention() {
    if !has(&["python3"]) {
        return;
    }
    let desk = drop_first();
    desk.write("a.py", "lambda n,a:a[n:]").write("a.py.toml", "convention = 'order=2,1'");
    desk.run(&["judge", "c", "a.py"]).expect(0, "order 2, 1");
    desk.run(&["judge", "c", "a.py", "--convention", "order=1,2"]).expect(1, "runtime error");
    desk.run(&["judge", "c", "a.py", "--convention", "spicy"]).expect(2, "curried");
}

#[test]
fn each_custom_can_be_set_by_itself() {
    if !has(&["python3"]) {
        return;
    }
    let cases = [("5;3", "2"), ("3;5", "-2")];
    for (settings, is_accepted) in [
        ("kind = 'value'", false),
        ("kind = 'value'\nfree-calls = true", true),
        ("kind = 'value'\ncustoms = 'cgse'\nfree-calls = false", false),
    ] {
        let report = judge(&challenge(settings, &cases), "py", "lambda b,a:a-b");
        assert_eq!(report["verdict"] == "accepted", is_accepted, "{settings}");
    }
}

#[test]
fn a_string_may_be_a_list_of_characters_and_a_text_a_list_of_lines() {
    if !has(&["python3"]) {
        return;
    }
    let reverse = cgse(
        "value",
        &[(r#""ab c""#, r#""c ba""#), (r#""12 ""#, r#"" 21""#), (r#"" x""#, r#""x ""#)],
    );
    assert_accepted(
        &reverse,
        &[
            ("py", "print(input()[::-1])", "stdin reads=plain"),
            ("py", "reversed", "gives=characters"),
            ("py", "lambda s:s.reverse()", "takes=characters in-place=1"),
        ],
    );
    assert_rejected(&reverse, &[("py", "lambda s:s[::-1].rstrip()", "expected")]);

    let flip = cgse("text", &[("ab\ncd", "cd\nab"), ("1\n2\n3", "3\n2\n1")]);
    assert_accepted(
        &flip,
        &[
            ("py", "lambda a:a[::-1]*(a<[0]*0+['~'])", "takes=lines gives=lines"),
            ("py", "print(*[*open(0)][::-1],sep='')", "stdin newline"),
        ],
    );
}

#[test]
fn a_challenge_with_no_input_takes_a_function_of_none_or_an_unused_one() {
    if !has(&["python3"]) {
        return;
    }
    let desk = cgse("text", &[("", "**\n**")]);
    assert_accepted(
        &desk,
        &[
            ("py", "print('**\\n'*2)", "stdin"),
            ("py", "lambda:'**\\n**'", "separate"),
            ("py", "lambda _:['**']*2", "unused gives=lines"),
        ],
    );
    assert_rejected(&desk, &[("py", "lambda:'**\\n*'", "row 2")]);
}

/// Is the number a multiple of three? The true cases come first, as they do in questions.
fn multiples(settings: &str) -> Desk {
    let cases = [
        ("0", "true"),
        ("3", "true"),
        ("12", "true"),
        ("1", "false"),
        ("5", "false"),
        ("10", "false"),
    ];
    challenge(&format!("customs = 'cgse'\nkind = 'decision'\n{settings}"), &cases)
}

#[test]
fn a_decision_may_be_truthy_or_reversed_or_two_fixed_values() {
    if !has(&["python3"]) {
        return;
    }
    assert_accepted(
        &multiples(""),
        &[
            ("py", "lambda n:[n]*(n%3<1)", "truthy returns"),
            ("py", "lambda n:n%3", "reversed"),
            ("py", "lambda n:'yn'[n%3>0]", "fixed"),
            ("py", "print(int(input())%3)", "reversed prints"),
            ("py", "1/(int(input())%3<1)", "exit-code truthy"),
        ],
    );
    assert_rejected(
        &multiples(""),
        &[
            ("py", "lambda n:1", "expected a falsy value, found 1"),
            ("py", "print(0)", "expected a truthy value"),
            ("py", "lambda n:n%3+1", "the answer is false"),
            ("py", "lambda n:(n%3<1)==(n<10)", "so expected a"),
        ],
    );
    assert_rejected(
        &multiples("decisions = ['truthy']"),
        &[("py", "lambda n:n%3", "expected a truthy")],
    );
}

#[test]
fn truth_is_that_of_the_answers_own_language() {
    if !has(&["ruby"]) {
        return;
    }
    assert_accepted(&multiples(""), &[("rb", "->n{n%3<1&&n}", "truthy")]);
    assert_rejected(&multiples(""), &[("rb", "->n{n%3}", "the answer is false")]);
}

fn squares() -> Desk {
    challenge(
        "customs = 'cgse'\nkind = 'sequence'\nterms = '[1, 4, 9, 16, 25]'\ntime-limit = 0.5",
        &[("20", "400")],
    )
}

#[test]
fn a_sequence_may_be_a_term_or_a_prefix() {
    if !has(&["python3"]) {
        return;
    }
    assert_accepted(
        &squares(),
        &[
            ("py", "lambda n:n*n", "term=1"),
            ("py", "lambda n:~n*~n", "term=0"),
            ("py", "lambda n:[~i*~i for i in range(n)]", "prefix"),
            ("py", "for i in range(int(input())):print(~i*~i)", "prefix writes=newline"),
        ],
    );
    assert_rejected(
        &squares(),
        &[
            ("py", "lambda n:(n+(n>2))**2", "expected"),
            ("py", "lambda n:min(n*n,25)", "expected 400, found 25"),
            ("py", "lambda n:[1,4,9,16,25]", "term"),
        ],
    );
}

#[test]
fn an_endless_sequence_must_have_no_end() {
    if !has(&["python3", "perl"]) {
        return;
    }
    assert_accepted(
        &squares(),
        &[
            ("pl", "print++$i**2,' 'while 1", "endless writes=space"),
            ("py", "def f(n=0):\n while 1:n+=1;yield n*n", "endless returns"),
        ],
    );
    assert_rejected(
        &squares(),
        &[
            ("pl", "print$_**2,$/for 1..9999", "come to an end"),
            ("pl", "$|=1;print$_**2,$/for 1..5;1 while 1", "no more terms"),
            ("pl", "print++$i**2-($i==4),$/while 1", "term 4: expected 16, found 15"),
            ("pl", "print++$i**2-($i==20),$/while 1", "term 20: expected 400, found 399"),
            ("py", "def f(n=0):\n while 1:n+=1;yield n*n%99", "term 20: expected 400, found 4"),
            ("py", "lambda:(n*n for n in range(1,999))", "come to an end"),
        ],
    );
}

#[test]
fn an_answer_may_be_in_the_other_case_only_where_the_customs_say_so() {
    if !has(&["perl"]) {
        return;
    }
    let cases = [("171", r#""ab""#), ("12", r#""c""#)];
    let free = challenge("customs = 'cgse'\nkind = 'value'\nfree-case = true", &cases);
    assert_accepted(
        &free,
        &[("pl", "printf'%X',<>", "gives=other-case"), ("pl", "printf'%x',<>", "gives=as-given")],
    );
    assert_rejected(&free, &[("pl", "print ucfirst sprintf'%x',<>", "expected")]);
    assert_rejected(&cgse("value", &cases), &[("pl", "printf'%X',<>", "expected")]);
}

#[test]
fn a_hole_with_2000_arguments_shows_a_failure_beside_its_argument() {
    if !has(&["perl"]) {
        return;
    }
    let desk = challenge("customs = 'code.golf'", &[]);
    let lines = |line: fn(u32) -> String| (1..=2000).map(line).collect::<String>();
    desk.write("c/1.in", lines(|n| format!("{n} x\n")))
        .write("c/1.ans", lines(|n| format!("{}\n", 2 * n)));
    desk.write("a.pl", "print$_*2,qq( \n)for@ARGV;die")
        .run(&["judge", "c", "a.pl"])
        .expect(0, "with arguments");
    let ran = desk.write("a.pl", "print$_*2+($_==1234),$/for@ARGV").run(&["judge", "c", "a.pl"]);
    ran.expect(1, "argument 1234, '1234 x': row 1234").expect(1, "argument 1234 of 2000\n  1234 x");
    desk.write("a.pl", "print$_*2,$/for<STDIN>")
        .run(&["judge", "c", "a.pl"])
        .expect(1, "wrong answer");
}

#[test]
fn the_google_contest_has_its_own_rule() {
    if !has(&["python3"]) {
        return;
    }
    let desk = challenge("customs = 'google-2025'\ncases-file = 'cases.jsonl'", &[]);
    desk.write("c/cases.jsonl", "{\"input\":[[[0,1]]],\"answer\":[[0],[1]]}\r\n\n{\"name\":\"b\",\"input\":[[[1]]],\"answer\":[[1]]}");
    assert_accepted(
        &desk,
        &[
            ("py", "p=lambda g:[*zip(*g)]", "function"),
            ("py", "print(1);p=lambda g:print(2)or[[x>0]for x in g[0]]", "function"),
            ("py", "exec('p=lambda g:[[x/1]for x in g[0]]')", "function"),
            ("py", "a=[[[1]],[[0],[1]]];p=lambda g:a.pop()", "function"),
        ],
    );
    assert_rejected(
        &desk,
        &[
            ("py", "p=lambda g:zip(*g)", "not made of plain lists"),
            ("py", "p=lambda g:[[x or-0.]for x in g[0]]", "holds '-'"),
            ("py", "p=lambda g:[[0],[1]]", "(case b)"),
            ("py", "f=lambda g:[*zip(*g)]", "loading the source"),
        ],
    );
}

#[test]
fn a_mistake_in_the_customs_is_named() {
    for (settings, cases, words) in [
        ("customs = 'cgs'", &[("1", "1")], "expected one of `cgse`"),
        ("kind = 'decision'", &[("1", "1")], "is true or false"),
        ("kind = 'value'\nterms = '[1]'", &[("1", "1")], "challenge.toml:3:9: `terms` needs kind"),
        ("kind = 'sequence'\nterms = '[1,'", &[("1", "1")], "not a JSON list"),
        ("kind = 'sequence'", &[("0", "1")], "from `first-index` (1) up"),
        ("kind = 'decision'\ndecisions = []", &[("1", "true")], "at least one"),
        ("kind = 'value'\ncases-file = '../x'", &[("1", "1")], "inside the challenge's folder"),
    ] {
        challenge(settings, cases).run(&["show", "c"]).expect(2, words);
    }
}
