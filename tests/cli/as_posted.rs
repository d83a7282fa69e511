//! Under `customs = "cgse"`, a source runs as its post means it.

use crate::conventions::{assert_accepted, assert_rejected, cgse, challenge};
use crate::support::{Desk, has};

fn doubling() -> Desk {
    cgse("value", &[("4", "8"), ("21", "42"), ("0", "0")])
}

fn subtracting() -> Desk {
    cgse("value", &[("[9, 4];2", "11"), ("[1];5", "-4")])
}

/// Each post, given by its header's language and its code, must be accepted.
#[track_caller]
fn assert_posts_pass(desk: &Desk, posts: &[(&str, &str)]) {
    for (language, code) in posts {
        let post = format!("# {language}, {} bytes\n\n```\n{code}\n```\n", code.len());
        desk.write("post.md", post).run(&["judge", "c", "post.md"]).expect(0, "accepted");
    }
}

#[test]
#[ignore = "slow"]
fn r_scans_its_input() {
    if has(&["r"]) {
        let on_stdin =
            ["cat(scan()*2)", "scan()*2", "cat(2*strtoi(readLines()))", "cat(2*scan('stdin'))"];
        assert_accepted(&doubling(), &on_stdin.map(|source| ("R", source, "stdin")));
        assert_accepted(&doubling(), &[("R", "\\(n)sd(c(0,n,2*n))*2", "function")]);
        assert_accepted(
            &cgse("value", &[("40", &format!("{:?}", Vec::from_iter(1..41))), ("2", "[1,2]")]),
            &[("R", "1:scan()", "writes=space")],
        );
        assert_rejected(&cgse("text", &[("", "12")]), &[("R", "12", "[1] 12")]);
        assert_accepted(&subtracting(), &[("R", "cat(sum(head(scan(),9))-scan())", "paragraphs")]);
    }
}

#[test]
fn php_needs_no_open_tag() {
    if !has(&["php"]) {
        return;
    }
    assert_posts_pass(
        &doubling(),
        &[
            ("PHP", "echo$argv[1]*2;"),
            ("PHP `-r`", "echo fgets(STDIN)*2;"),
            ("PHP", "<?=$argn*2;"),
            ("PHP `-nR`", "echo$argn*2;"),
            ("PHP -F", "<?=$argn*2;"),
            ("PHP", "<?=$_GET[0]*2;"),
            ("PHP `-r`", "fn($n)=>$n*2"),
        ],
    );
    assert_posts_pass(&subtracting(), &[("PHP", "<?=array_sum($_GET['a'])-$_GET['n'];")]);
    assert_posts_pass(&cgse("text", &[("a\nb", "a!b!")]), &[("PHP", "echo\"$argn!\";")]);
    assert_posts_pass(&cgse("text", &[("", "Hi, you!")]), &[("PHP", "Hi, you!")]);
    let plain = challenge("", &[("4", "8")]);
    assert_rejected(&plain, &[("php", "echo 8;", "found 'echo 8;'")]);
}

#[test]
fn perl_has_say_and_a_header_may_end_its_flags_in_e() {
    if has(&["perl", "ruby"]) {
        let posts = [
            ("Perl 5", "say<>*2"),
            ("Perl 5", "sub{say 2*pop}"),
            ("Perl `-nE`", "say$_*2"),
            ("Perl 5 + `-p -M5.10.0`", "$_*=2"),
            ("Ruby `-ne`", "p $_.to_i*2"),
        ];
        assert_posts_pass(&doubling(), &posts);
    }
}

#[test]
fn sed_gets_a_line_where_there_is_no_input() {
    if has(&["sed"]) {
        assert_posts_pass(&cgse("text", &[("", "hi")]), &[("sed", "s/^/hi/")]);
        assert_posts_pass(&cgse("text", &[("a", "ab"), ("c", "cb")]), &[("sed", "s/$/b/")]);
    }
}

#[test]
#[ignore = "slow"]
fn c_is_built_by_the_compiler_and_with_the_flags_that_the_header_names() {
    if !has(&["c", "clang", "tcc"]) {
        return;
    }
    let only = |condition| format!("#if {condition}\nf(n){{return n*2;}}\n#endif");
    assert_posts_pass(
        &doubling(),
        &[
            ("C (gcc)", &only("__GNUC__&&!__clang__")),
            ("C (clang)", &only("__clang__")),
            ("C (Clang 14.0)", &only("__clang__")),
            ("C (tcc)", &only("__TINYC__")),
            ("C (gcc) `-std=c89`", &only("!__STDC_VERSION__")),
            ("C (clang) `-std=c89`", &only("!__STDC_VERSION__")),
            ("C (gcc) `-Dat=*2`", "f(n){return n at;}"),
            ("C (tcc)", r#"main(n){scanf("%d",&n);printf("%d",n*2);}"#),
        ],
    );
    let sum = "f(*a,l,n){return l?*a+f(a+1,l-1,n):-n;}";
    assert_posts_pass(&subtracting(), &[("C (clang)", sum)]);
}

#[test]
#[ignore = "slow"]
fn cpp_is_not_optimised_and_rust_may_be_of_an_older_edition() {
    if has(&["cpp", "rust"]) {
        let cpp = "#import<cstdio>\n#if!__OPTIMIZE__\nint main(){puts(\"hi\");}\n#endif";
        let rust = r#"fn main(){for c in"hi".chars(){print!("{}",c)}}"#;
        let posts = [("C++ (gcc)", cpp), ("Rust", rust), ("Rust `--edition=2018`", rust)];
        assert_posts_pass(&cgse("text", &[("", "hi")]), &posts);
    }
}

#[test]
fn a_program_sees_only_the_cases_arguments() {
    if !has(&["forth", "prolog", "algol68"]) {
        return;
    }
    let desk = challenge("forms = ['argv']\noptional-newline = true", &[("-3 x", "-3 x")]);
    assert_accepted(
        &desk,
        &[
            ("fth", ": e argc @ 1 ?do next-arg type loop ; e", "argv"),
            ("pro", "main:-current_prolog_flag(argv,A),maplist(write,A).", "argv"),
            ("a68", "FOR k FROM 2 TO a68g argc DO print(a68g argv(k)) OD", "argv"),
        ],
    );
}
