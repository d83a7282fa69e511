//! The ways in which functions are posted, in languages that have several.

use crate::support::{Desk, has};
use crate::values::{ACCEPTED, FREE, REFUSED, STRICT, WRONG, check};

const DOUBLE: &[&str] = &["3 -> 6", "4 -> 8"];
const FACTORIAL: &[&str] = &["4 -> 24", "1 -> 1"];
const IS_EVEN: &[&str] = &["2 -> true", "3 -> false", "4 -> true"];
const PRODUCT: &[&str] = &["3, 4 -> 12", "2, 5 -> 10"];
const SUM: &[&str] = &["[1,2] -> 3", "[5] -> 5"];
const SAME_LIST: &[&str] = &["[1,-2,3] -> [1,-2,3]", "[7] -> [7]", "[] -> []"];
const SAME_ROWS: &[&str] = &["[[1,2],[3,4]] -> [[1,2],[3,4]]", "[[5]] -> [[5]]"];
const SAME_TEXT: &[&str] =
    &[r#""é😀 \\ %s $x" -> "é😀 \\ %s $x""#, r#""007" -> "007""#, r#""" -> """#];

#[test]
#[ignore = "slow"]
fn a_string_and_a_list_come_back_as_they_went() {
    let lists = [
        ("erlang", "fun(X)->X end"),
        ("ocaml", "fun x->x"),
        ("powershell", "param($x)$x"),
        ("prolog", "f(X,X)."),
        ("tcl", "proc f x {set x}"),
        ("uiua", "∘"),
    ];
    let texts =
        [("bash", r#"f(){ echo "$1";}"#), ("dc", "[]sf"), ("forth", ": f ;"), ("zsh", "f()<<<$1")];
    for (language, source) in lists.into_iter().chain(texts) {
        check(&[(STRICT, SAME_TEXT, language, source, ACCEPTED)]);
    }
    for (language, source) in lists {
        check(&[SAME_LIST, SAME_ROWS].map(|cases| (STRICT, cases, language, source, ACCEPTED)));
    }
}

#[rustfmt::skip]
#[test]
fn a_shell_function_prints_or_returns_a_status_and_must_work_twice() {
    check(&[
        (FREE, IS_EVEN, "bash", "f(){ ((~$1&1));}", ACCEPTED),
        (FREE, DOUBLE, "bash", "f()(return $[$1*2])", ACCEPTED),
        (FREE, SAME_LIST, "bash", "g(){ echo $@;};f(){ g $@;}", ACCEPTED),
        (FREE, DOUBLE, "bash", "f(){ echo $[t+=$1*2];}", WRONG),
        (FREE, DOUBLE, "bash", "f(){ return $[$1*$2];};f $1 2", ACCEPTED),
        (STRICT, &[r#"["a b"] -> 2"#], "bash", "f(){ wc -w<<<$1;}", REFUSED),
        (FREE, SUM, "zsh", "f(){t=;for x;let t+=x;<<<$t;}", ACCEPTED),
    ]);
}

#[rustfmt::skip]
#[test]
#[ignore = "slow"]
fn each_usual_form_of_a_function_is_called() {
    let counting = &["3 -> [1,2,3]", "1 -> [1]"];
    check(&[
        (FREE, FACTORIAL, "csharp-dotnet", "int f(int n)=>n>0?n*f(n-1):1;", ACCEPTED),
        (FREE, DOUBLE, "csharp-dotnet", "int f(int n)=>n*2;Console.Write(f(int.Parse(args[0])));", ACCEPTED),
        (FREE, &["25 -> 15511210043330985984000000"], "dc", "[d1-d1<F*]sF", ACCEPTED),
        (FREE, DOUBLE, "dc", "[2*q]", ACCEPTED),
        (FREE, PRODUCT, "erlang", "fun(A)->fun(B)->A*B end end", ACCEPTED),
        (FREE, FACTORIAL, "erlang", "f(0)->1;f(N)->N*f(N-1).", ACCEPTED),
        (FREE, IS_EVEN, "forth", ":noname 1 and 0= ;", ACCEPTED),
        (FREE, SAME_LIST, "forth", ": f drop ;", ACCEPTED),
        (FREE, &[r#"3 -> "***""#, r#"1 -> "*""#], "forth", r#": f 0 do ." *" loop ;"#, ACCEPTED),
        (STRICT, SAME_ROWS, "kotlin", "fun f(a:List<IntArray>,b:Int=0)=a", ACCEPTED),
        (FREE, &["[5,6,7], 1 -> 6", "[8,9], 0 -> 8"], "kotlin", "{n,a->a[n]}", ACCEPTED),
        (FREE, DOUBLE, "nim", "import sugar\nn=>n*2", ACCEPTED),
        (FREE, counting, "nim", "iterator f(n:int):int=\n for i in 1..n:yield i", ACCEPTED),
        (FREE, FACTORIAL, "ocaml", "let rec f=function 0->1|n->n*f(n-1)", ACCEPTED),
        (FREE, &["[1,2] -> 2", "[5,7] -> 7"], "ocaml", "fun a->a.(1)", ACCEPTED),
        (STRICT, &["2 -> 0"], "ocaml", "let f n=[]", WRONG),
        (FREE, &["[1,2] -> [2,4]", "[5] -> [10]"], "powershell", "$args|%{$_*2}", ACCEPTED),
        (FREE, FACTORIAL, "powershell", "function f($n){if($n){$n*(f($n-1))}else{1}}", ACCEPTED),
        (FREE, DOUBLE, "powershell", "param($n)$n*2;exit;0", ACCEPTED),
        (FREE, IS_EVEN, "powershell", "filter f{!($_%2)}", ACCEPTED),
        (FREE, IS_EVEN, "prolog", "f(N):-N mod 2<1.", ACCEPTED),
        (FREE, PRODUCT, "prolog", "A+B+C:-C is A*B.", ACCEPTED),
        (FREE, SUM, "prolog", "[]/0.\n[H|T]/S:-T/R,S is H+R.", ACCEPTED),
        (STRICT, SAME_ROWS, "scala", "def f(a:Seq[Seq[Int]])=a", ACCEPTED),
        (FREE, PRODUCT, "scala", "_*_", ACCEPTED),
        (FREE, IS_EVEN, "tcl", "{n {expr $n%2<1}}", ACCEPTED),
        (FREE, SUM, "uiua", "G ← +\nF ← /G", ACCEPTED),
    ]);
}

#[test]
fn a_program_sees_only_the_arguments_of_its_case() {
    let prolog = "main:-current_prolog_flag(argv,A),forall(member(X,A),write(X)).";
    for (language, source) in [("forth", "next-arg type next-arg type"), ("prolog", prolog)] {
        if has(&[language]) {
            let desk = Desk::new();
            let cases = "cases = [{ input = '-e', answer = '-e' }]";
            desk.write("c/challenge.toml", format!("format = 1\n{FREE}\n{cases}"));
            let report =
                desk.judge("c", "source", source, &["--lang", language, "--input", "argv"]);
            assert_eq!(report["verdict"], "accepted", "{report}");
        }
    }
}
