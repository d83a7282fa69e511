//! A link that `post` writes runs the challenge's cases, when its parts are joined as a site does.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use miniz_oxide::inflate::decompress_to_vec;

use crate::conventions::cgse;
use crate::support::{Desk, has};

/// The fields of a TIO link: language, header, code, footer, input, arguments; and then its lists.
fn tio(desk: &Desk, file: &str, options: &[&str]) -> Vec<Vec<String>> {
    let ran = desk.run(&[&["post", file, "--link", "tio"], options].concat());
    assert!(!ran.expect(0, "tio.run/##").stderr.contains("warning"), "{file}: {ran:?}");
    let packed = ran.stdout.split("tio.run/##").nth(1).unwrap().split(')').next().unwrap();
    let state = decompress_to_vec(&STANDARD_NO_PAD.decode(packed.replace('@', "+")).unwrap());
    let text = |field: &[u8]| String::from_utf8(field.into()).unwrap();
    let fields = |list: &[u8]| list.split(|&byte| byte == 0xff).map(text).collect();
    state.unwrap().split(|&byte| byte == 0xfe).map(fields).collect()
}

/// What the sites' wrappers do: join the parts that are not empty, compile, and run.
fn output(desk: &Desk, extension: &str, fields: &[String]) -> String {
    let parts = fields[1..4].iter().filter(|part| !part.is_empty());
    let file = format!("site/Main.{extension}");
    desk.write(&file, Vec::from_iter(parts.cloned()).join("\n"));
    let (compiler, runner): (&[&str], &[&str]) = match extension {
        "py" => (&[], &["python3", &file]),
        "js" => (&[], &["node", &file]),
        "rb" => (&[], &["ruby", &file]),
        "c" => (&["gcc", "-o", "site/main", &file], &["site/main"]),
        _ => (&["ghc", "-o", "site/main", &file], &["site/main"]),
    };
    let run = |words: &[&str]| {
        let program = if words[0].contains('/') { desk.path(words[0]) } else { words[0].into() };
        let output = desk.command(program).args(&words[1..]).output().unwrap();
        assert!(output.status.success(), "{fields:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    if !compiler.is_empty() {
        run(compiler);
    }
    run(runner)
}

fn numbers(text: &str) -> Vec<&str> {
    text.split(|sign: char| !sign.is_ascii_digit() && sign != '-')
        .filter(|word| !word.is_empty())
        .collect()
}

#[test]
#[ignore = "slow"]
fn a_functions_link_prints_the_answers_of_the_public_cases() {
    if !has(&["python3", "javascript", "ruby", "c", "haskell"]) {
        return;
    }
    let desk = cgse("value", &[("[4,5,6];2", "[8,10,12]"), ("[-7,3];30", "[-210,90]")]);
    desk.write("c/secret/a.in", "[1]\n777").write("c/secret/a.ans", "[777]");
    for (extension, source) in [
        ("py", "lambda n:lambda a:(x*n for x in a)"),
        ("py", "from operator import*\nlambda a,n:[mul(x,n)for x in a]"),
        ("py", "def g(a,n):a[:]=[x*n for x in a]"),
        ("js", "a=>n=>a.map(x=>x*n)"),
        ("js", "(n,a)=>a.forEach((x,i)=>a[i]*=n)"),
        ("rb", "->n,a{a.map{_1*n}}"),
        ("rb", "def g(a,n)=a.each{p _1*n}"),
        ("c", "f(l,a,n)int*a;{for(;l--;)a[l]*=n;}"),
        ("c", "f(int*a,int l,int n){for(;l--;)printf(\"%d \",*a++*n);}"),
        ("hs", "map.(*)"),
        ("hs", "a#n=[x*n|x<-a]"),
    ] {
        let file = format!("c/a.{extension}");
        let link = tio(desk.write(&file, source), &file, &[]);
        let printed = output(&desk, extension, &link[0]);
        assert_eq!(numbers(&printed), ["8", "10", "12", "-210", "90"], "{link:?}");
    }
    let desk = cgse("value", &[(r##""a#{b}""##, r##""#{b}""##), (r#""x\"y""#, r#""\"y""#)]);
    for (extension, source) in [
        ("py", "lambda s:s[1:]"),
        ("js", "s=>s.slice(1)"),
        ("rb", "->s{s[1..]}"),
        ("c", "char*f(char*s){return s+1;}"),
        ("hs", "tail"),
    ] {
        let file = format!("a.{extension}");
        let link = tio(desk.write(&file, source), &file, &["--challenge", "c"]);
        assert_eq!(output(&desk, extension, &link[0]), "#{b}\n\"y\n", "{link:?}");
    }
}

#[test]
fn a_programs_link_has_the_first_case_as_its_input_or_arguments() {
    if !has(&["perl"]) {
        return;
    }
    let desk = cgse("value", &[("5;3", "2"), ("30;4", "26")]);
    desk.write("c/in.pl", "print<STDIN>-<STDIN>").write("c/args.pl", "print pop()-pop");
    assert_eq!(tio(&desk, "c/in.pl", &[])[0][4..], ["5\n3\n"]);
    assert_eq!(tio(&desk, "c/args.pl", &[])[0][4..], ["", "3", "5"]);

    let post = desk.run(&["post", "c/args.pl", "--link", "ato"]).stdout;
    let packed = post.split("run?1=").nth(1).unwrap().split(')').next().unwrap();
    let state = decompress_to_vec(&URL_SAFE_NO_PAD.decode(packed).unwrap()).unwrap();
    assert!(String::from_utf8_lossy(&state).contains(r#"["3","5"]"#));
}

#[test]
fn a_link_has_what_its_site_needs_to_run_the_code() {
    let desk = Desk::new();
    for (file, source, flags, expected) in [
        ("a.pip", &b"a*2"[..], "-p", "pip||a*2|||-p"),
        ("a.japt", b"*2", "-mx", "japt||*2||-mx\n"),
        ("a.pl", b"$_*=2", "-p", "perl5||$_*=2||/options|-p"),
        ("a.c", b"f(n){n=sqrt(n);}", "", "c-gcc||f(n){n=sqrt(n);}||/cflags|-lm"),
        ("a.py", b"lambda n:(m:=n)*m", "", "python38pr||lambda n:(m:=n)*m||"),
        ("a.pyth", b"C\"\xe9", "", "pyth||C\"\u{e9}||"),
    ] {
        let link = tio(desk.write(file, source), file, &["--flags", flags]);
        assert_eq!(Vec::from_iter(link.iter().map(|list| list.join("|"))).join("/"), expected);
    }
    let ran = desk.write("a.R", "1").run(&["post", "a.R", "--flags", "-q", "--link", "tio"]);
    ran.expect(2, "TIO passes no flags to r");
}
