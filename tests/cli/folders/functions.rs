//! Functions whose arguments and results are JSON values.

use super::{assert_shrunk, folder};
use crate::support::{Desk, has};

const RUNTIMES: &[&str] = &["python3", "python2", "javascript", "ruby", "perl"];

/// The case comes this often, so that its last runs are warm.
const TIMES: usize = 10;

fn with_case(keys: &str, input: &str, answer: &str, times: usize) -> Desk {
    let case = format!("[[cases]]\ninput = '''{input}'''\nanswer = '{answer}'\n").repeat(times);
    folder(&[("challenge.toml", &format!("format = 1\nvalues = 'json'\n{keys}\n{case}"))])
}

#[test]
fn every_kind_of_value_goes_in_and_comes_out() {
    if !has(RUNTIMES) {
        return;
    }
    let input = "[1, 2.5, null]\n\n\"é\\n\"\n{\"k\": [true]}\n3";
    let answer = r#"[{"k": [true]}, "é\n!", [1, 2.5, null], 4, false, [0, 1, 2]]"#;
    let desk = with_case("", input, answer, TIMES);
    for (name, source) in [
        ("a.py", "lambda a,s,o,n:(o,s+'!',a,n+1,n<0,range(n))"),
        ("a.py2", "lambda a,s,o,n:(o,str(s)+'!',a,n+1,n<0,xrange(n))"),
        ("a.js", "(a,s,o,n)=>[o,s+'!',a,BigInt(n+1),n<0,Array(n).keys()]"),
        ("a.rb", "->a,s,o,n{[o,s+?!,a,n+1,n<0,0...n]}"),
        ("a.pl", "sub{my($a,$s,$o,$n)=@_;[$o,$s.'!',$a,$n+1,$n<0,[0..$n-1]]}"),
    ] {
        let report = desk.judge("c", name, source, &[]);
        assert!(report["verdict"] == "accepted" && report["notes"][0].is_null(), "{report}");
        let wrong = desk.judge("c", name, source.replace("n+1", "n+2"), &[]);
        assert!(
            wrong["reason"].as_str().unwrap().starts_with("at [3]: expected 4, found 5"),
            "{wrong}"
        );
    }
}

#[test]
fn a_result_is_judged_by_its_value() {
    if !has(RUNTIMES) {
        return;
    }
    for (keys, answer, name, source, reason) in [
        ("", "1180591620717411303425", "a.py", "lambda n:2**n+1", ""),
        ("", "1180591620717411303425", "a.js", "n=>2n**BigInt(n)+1n", ""),
        ("", "1180591620717411303425", "a.js", "n=>2**n+1", "expected 1180591620717411303425"),
        ("", "0", "a.rb", "->n{0}", ""),
        ("", "0", "a.pl", "sub{0}", ""),
        ("", "35", "a.py", "lambda n:n/2", ""),
        ("", "35", "a.py", "lambda n:print(n//2)", ""),
        ("", "35", "a.py", "print(int(input())//2)", ""),
        ("", "null", "a.js", "n=>{}", "type undefined, not JSON"),
        ("", "null", "a.js", "n=>NaN", "found 'NaN', which is not JSON"),
        ("", "35", "a.py", "lambda n:1j", "type complex, not JSON"),
        ("", "35", "a.py", "lambda:35", "the function threw an error"),
        ("", "[23.33333]", "a.py", "lambda n:[n/3]", "at [0]: expected 23.33333"),
        ("compare = 'floats'", "[23.33333]", "a.py", "lambda n:[n/3]", ""),
    ] {
        let report = with_case(keys, "70", answer, 1).judge("c", name, source, &[]);
        let found = report["reason"].as_str().unwrap_or_default();
        assert!(
            found.contains(reason) && found.is_empty() == reason.is_empty(),
            "{source}: {report}"
        );
    }
}

#[test]
fn arguments_shrink_as_far_as_the_validator_allows() {
    if !has(&["perl"]) {
        return;
    }
    let desk = with_case("reference.path = 'r.pl'\nvalidator.path = 'v.pl'", "[7,8,9]", "3", 1);
    desk.write("c/r.pl", "print 0 + @{eval <>}").write("c/v.pl", "exit(@{eval <>} < 2)");
    // It fails on shorter lists too, but those are not legal.
    assert_shrunk(&desk.judge("c", "a.pl", "sub{-1}", &[]), "[0,0]\n");
}
