# Caddie's runner for Perl: caddie_runner.pl SOURCE [FLAG...].
#
# docs/runners.md describes the requests. Everything runs in this process. The source is
# wrapped in the text that perl's own switches add, and package main is emptied between
# cases. A source is compiled once, unless its compiled form would carry something from one
# run to the next, as a flip-flop does. Then it is evaluated anew each time.
#
# The source must not find a module that it has not loaded, not even `warnings`. Nor may it
# be called from inside a loop or after a match, which its `last` or `$1` would find.

# These come first, so that they see no pragma or lexical of ours. The stash itself may hold
# only a reference to a sub.
sub CaddieRunner::evaluate   { return eval shift }           ## no critic
sub CaddieRunner::glob_named { return \*{"main::$_[0]"} }    ## no critic

package CaddieRunner;    ## no critic (RequireFilenameMatchesPackage)

use 5.020;
BEGIN { ${^WARNING_BITS} = "\0" x 32 }    ## no critic (RequireLocalizedPunctuationVars)

my ($path, @flags) = @ARGV;
my ($perl, $system, $process) = ($^X, $^O, $$);
my $BARE = '-';
# What an eval cannot do as a fresh perl does, and what restore does not put back.
my $NEEDS_PROCESS = qr/\b(?:__END__|__DATA__|INIT|CHECK|CORE|DESTROY|POSIX|fork|exec|alarm|close|open|binmode|chdir|caller|wantarray|tie|dump|kill|srand|umask|require|ENV|INC|SIG|package)\b
    |(?:[\$\@%*]\{?|\bsub\s+)\w+::|\*\W\s*=[^=]|\$\^[CDEHMPRSV]|\$\{\^(?!MATCH|PRE|POST)/x;
# What acts as it is compiled, or lies where the ops of package main do not show it.
my $NEEDS_COMPILING = qr/(?<![a-z_\$\@%])(?:BEGIN|END|UNITCHECK|use|no|format|state)\b|::|\bB'|\(\W?[?*]\{/i;
my $HARMLESS_PRELUDE = qr/\A(?:use (?:v?5[\d.]*|feature [^;]*);)*\z/;
# Ops that can change a sub or a glob, or that keep a state of their own.
my %LASTING_OP = map { $_ => 1 } qw(entereval require dofile rv2gv rv2cv bless once introcv pos glob);
# The names whose array or hash is perl's own. A golfer may use any other, even @1 or %;.
my $PERLS_OWN = qr/\A(?:INC|ENV|SIG|[!+-]|\cH.*|\cC.+|_<.*|.*::)\z/s;
# A cold run, or a look at a source that is soon replaced, is over before this many runs.
my $RUNS_BEFORE_COMPILING = 2;
my %ESCAPED = (b => "\b", f => "\f", n => "\n", r => "\r", t => "\t");
my %LITERAL = (true => !!1, false => !!0, null => undef);
my $DEEPEST_JSON = 512;
# The seconds between two looks at the CPU time of a request inside a `try`.
my $TICK = 0.001;

open my $requests, '<&=', 3 or die "no requests: $!";    ## no critic (RequireBriefOpen)
open my $replies,  '>&=', 4 or die "no replies: $!";     ## no critic (RequireBriefOpen)

my ($source, $needs_process, %switch, $function, %at_start, @shared, @shared_scalars, $inspections);
# The text that was run last and how often. Once it is compiled, also its code and its variables.
my %kept = (text => '');
# Once a `try` has come: its requests and replies, the file behind STDIN, and the current limit.
my %batch;
our ($status, $finished, $bare);

sub receive {
    sysread $requests, my $data, 1 << 16 or CORE::exit 0;
    my ($verb, $length, $payload) = $data =~ /\A(\w+) (\d+)\n(.*)/s;
    while (length $payload < $length) {
        sysread $requests, $payload, 1 << 16, length $payload or CORE::exit 0;
    }
    return $verb eq 'try' ? start_batch($payload) : ($verb, $payload);
}

sub reply {
    my ($kind, $payload) = @_;
    $payload //= '';
    utf8::downgrade($payload, 1) or utf8::encode($payload);
    if (%batch) {
        return if advance_batch($kind, $payload);
        ($kind, $payload) = ('text', $batch{replies});
    }
    my $message = "$kind " . length($payload) . "\n$payload";
    substr $message, 0, syswrite($replies, $message) // CORE::exit(0), '' while length $message;
    return;
}

# The requests inside a `try` have files in place of standard input and output.
sub start_batch {
    my ($text) = @_;
    if (!%batch) {
        require_quietly('Time/HiRes.pm');
        open $batch{input}, '>', 'stdin' and open STDIN, '<', 'stdin' and open STDOUT, '+>', 'stdout' or CORE::exit 1;
        open STDERR, '>', '/dev/null' or CORE::exit 1;
        $SIG{ALRM} = \&on_tick;    ## no critic (RequireLocalizedPunctuationVars)
    }
    @batch{qw(requests replies is_slow)} = ($text, '', 0);
    Time::HiRes::alarm($TICK, $TICK);
    return take_request();
}

sub microseconds { return int 1e6 * Time::HiRes::clock_gettime(Time::HiRes::CLOCK_PROCESS_CPUTIME_ID()) }

sub take_request {
    my ($verb, $length, $limit) = split ' ', substr $batch{requests}, 0, 1 + index($batch{requests}, "\n"), '';
    my $payload = substr $batch{requests}, 0, $length, '';
    if ($verb eq 'stdin') {
        sysseek $batch{input}, 0, 0;
        truncate $batch{input}, syswrite $batch{input}, $payload;
    }
    @batch{qw(began limit modules)} = (microseconds(), $limit, scalar keys %INC);
    return $verb, $payload;
}

# Neither the runner's own code nor a request that loads a module is stopped.
sub on_tick {
    return if (caller)[1] eq __FILE__ || keys %INC != $batch{modules} || microseconds() - $batch{began} < $batch{limit};
    $batch{is_slow} = 1;
    die "too slow\n";
}

# Takes the reply to one request, and says whether another is to follow.
sub advance_batch {
    my ($kind, $payload) = @_;
    my ($length, $printed) = (0 + sysseek(STDOUT, 0, 1), '');
    sysseek STDOUT, 0, 0 and sysread STDOUT, $printed, $length and sysseek STDOUT, 0, 0 if $length;
    $kind = 'slow' if $batch{is_slow};
    $batch{replies} .= join(' ', $kind, length $payload, length $printed, microseconds() - $batch{began}) . "\n$payload$printed";
    $batch{requests} = '' if $kind ne 'text' && $kind ne 'exit';
    return 1 if length $batch{requests};
    Time::HiRes::alarm(0);
    return 0;
}

# Works out what the switches do. It is false if one of them is beyond this runner.
sub take_switches {
    my @words = @_;
    %switch = (separator => "\n", prelude => '');
    for my $word (@words) {
        $word =~ s/\A-// or return 0;
        while (length $word) {
            if    ($word =~ s/\A([np])//)      { $switch{$1} = 1 }
            elsif ($word =~ s/\Aa//)           { $switch{split} //= q{' '} }
            elsif ($word =~ s/\Aw//)           { $switch{warn} = 1 }
            elsif ($word =~ s/\Ag//)           { $switch{separator} = undef }
            elsif ($word =~ s/\A(0[0-7]{0,3})(?!x)//) {
                $switch{separator} = oct $1 > 255 ? undef : oct $1 == 0 && length $1 > 1 ? '' : chr oct $1;
            }
            elsif ($word =~ s/\Al(0?[0-7]{0,3})//) {
                my $default = ($switch{separator} // "\n") eq '' ? "\n\n" : $switch{separator};
                @switch{qw(chomp terminator)} = (1, length $1 ? chr oct $1 : $default);
            }
            elsif ($word =~ s/\AF(\S*)\z//) {
                my $pattern = $1;
                $switch{split} = $pattern =~ m{\A(["'/]).*\1} ? $pattern : "q\0$pattern\0";
            }
            elsif ($word =~ s/\AM([\w:.]+)=(.*)//s) { $switch{prelude} .= "use $1 split(/,/,q\0$2\0);" }
            elsif ($word =~ s/\AM(\w.*)//s)         { $switch{prelude} .= "use $1;" }
            else                                    { return 0 }
        }
    }
    return 1;
}

sub read_source {
    my ($text) = @_;
    if (!%batch) {
        open my $file, '<:raw', $path or return 'cold';
        $text = do { local $/ = undef; <$file> };
        close $file;
    }
    $source = $text =~ s/\A\xef\xbb\xbf//r;
    $needs_process = $source =~ $NEEDS_PROCESS;
    my ($line) = $source =~ /\A#!.*?perl\S*(.*)/;
    return take_switches(@flags, split ' ', $line // '') ? ('text', 'try') : 'cold';
}

# Puts package main and the special variables back as they are in a new perl.
## no critic (RequireLocalizedPunctuationVars, ProhibitOneArgSelect)
sub restore {
    my $own = $kept{globs} // {};
    delete @main::{ grep { !$own->{$_} && !($at_start{$_} ||= /::\z/) } keys %main:: };
    undef $$_ for @shared_scalars, @{ $kept{scalars} // [] };
    for my $glob (@shared, @{ $kept{containers} // [] }) {
        @{ *{$glob}{ARRAY} } = () if *{$glob}{ARRAY};
        %{ *{$glob}{HASH} }  = () if *{$glob}{HASH};
    }
    # Reading ARGV to its end is the only way to make it start again.
    ($/, $^I) = ();
    1 while <ARGV>;
    seek STDIN, 0, 0;
    select STDOUT;
    ($_, $,, $", $;, $., $|, $=, $-, $%, $:, $~, $^) = (undef, undef, ' ', "\034", 0, 0, 60, 0, 0, " \n-", 'STDOUT', 'STDOUT_TOP');
    ($^A, $^L, $^F, $^T, $^W, $?, $!, $ARGV) = ('', "\f", 2, time, $switch{warn} // 0, 0, 0, undef);
    ($^X, $^O, $$) = ($perl, $system, $process);
    $0 = $path if $0 ne $path;
    ($/, $\) = @switch{qw(separator terminator)};
    return;
}

sub flush {
    my $selected = select STDOUT;
    { local $| = 1 }
    select $selected;
    return;
}
## use critic

sub wrapped {
    my ($before, $text, $after) = @_;
    return qq{package main;$switch{prelude}$before\n#line 1 "$path"\n$text\n$after};
}

# Loads modules without a trace in %INC. Only a warm run, or a fork, comes here.
sub require_quietly {
    my @files = @_;
    state %is_loaded;
    local %INC = (%is_loaded, %INC);
    local ($/, $\, $,, $", $_) = ("\n", undef, undef, ' ');
    for my $file (@files) { require $file }
    %is_loaded = %INC;
    return;
}

sub ops_of {
    my ($sub) = @_;
    my @ops;
    local *B::OP::caddie_collect = sub { push @ops, shift };
    B::walkoptree($sub->ROOT, 'caddie_collect') if ${ $sub->ROOT };
    return @ops;
}

# A sub, and the anonymous ones within it.
sub with_inner_subs {
    my ($sub) = @_;
    return $sub, map { with_inner_subs($_) } grep { $_->isa('B::CV') } $sub->PADLIST->ARRAYelt(1)->ARRAY;
}

sub is_lasting {
    my ($op) = @_;
    my $gives_list = ($op->flags & B::OPf_WANT()) == B::OPf_WANT_LIST();
    # Outside a list, .. is a flip-flop, and //g leaves its position even on a constant.
    return !$gives_list if $op->name eq 'range';
    return $LASTING_OP{ $op->name } unless $op->isa('B::PMOP');
    return $op->pmflags & (B::PMf_KEEP() | B::PMf_ONCE() | B::PMf_CONTINUE())
        || $op->name eq 'match' && $op->pmflags & B::PMf_GLOBAL() && !$gives_list;
}

# Makes the text the body of a sub, and gives what %kept needs if that changes nothing.
sub compile_once {
    my ($text) = @_;
    return if $needs_process || $source =~ $NEEDS_COMPILING || $switch{prelude} !~ $HARMLESS_PRELUDE;
    require_quietly('B.pm', 'warnings.pm');
    restore();
    # Perl warns if a named sub would no longer share a lexical with the code around it.
    my $has_warned;
    local $SIG{__WARN__} = sub { $has_warned = 1 };
    my $code = evaluate("BEGIN{warnings->import('closure')}sub{$text\n}");
    return if $has_warned || ref $code ne 'CODE';
    my %globs = map { $_ => glob_named($_) } grep { !$at_start{$_} && !/::\z/ } keys %main::;
    my @subs = map { B::svref_2object($_) } $code, grep { $_ && defined &$_ } map { *{$_}{CODE} } values %globs;
    return if grep { is_lasting($_) } map { ops_of($_) } map { with_inner_subs($_) } @subs;
    # In a sub, a bare shift or pop takes from @_ and not from @ARGV.
    return if grep { $_->name =~ /\A(?:shift|pop)\z/ && !($_->flags & B::OPf_KIDS()) } ops_of($subs[0]);
    my $special = B::SVs_GMG() | B::SVs_SMG() | B::SVf_READONLY();
    return (
        code       => $code,
        globs      => \%globs,
        scalars    => [ grep { !(B::svref_2object($_)->FLAGS & $special) } map { *{$_}{SCALAR} } values %globs ],
        containers => [ @globs{ grep { $_ !~ $PERLS_OWN } keys %globs } ],
    );
}

# Runs the text as if in a new perl. Like eval, it gives the last value and sets $@.
sub run_afresh {
    my ($text, @arguments) = @_;
    %kept = (text => $text) if $text ne $kept{text};
    %kept = (%kept, compile_once($text)) if !%batch && $kept{runs}++ == $RUNS_BEFORE_COMPILING;
    restore();
    @ARGV = @arguments;    ## no critic (RequireLocalizedPunctuationVars)
    return $kept{code} ? eval { $kept{code}->() } : evaluate($text);
}

# Runs code that may call exit, and says whether it came to its end.
sub survives {
    my ($code) = @_;
    return $code->();
  CADDIE_EXIT: return 0;    ## no critic (ProhibitUnreachableCode)
}

sub run_end_blocks {
    my ($block, @later) = @_;
    return if !$block;
    local $? = $status;
    survives(sub { $status = eval { $block->(); 1 } ? $? : 255 });
    return run_end_blocks(@later);
}

sub take_end_blocks {
    return if index($source, 'END') < 0;
    require_quietly('B.pm');
    return if !B::end_av()->isa('B::AV');
    my @blocks = map { $_->object_2svref } B::end_av()->ARRAY;
    @{ B::end_av()->object_2svref } = ();
    return @blocks;
}

sub run_program {
    my @arguments = @_;
    return 'cold' if $needs_process;
    my ($head, $tail) = ('', '');
    if ($switch{p} || $switch{n} || $switch{split}) {
        $head = 'LINE: while (<>) {' . ($switch{chomp} ? 'chomp;' : '');
        $head .= "our \@F=split($switch{split});" if $switch{split};
        $tail = $switch{p} ? ';}continue{print or die}' : ';}';
    }
    my $text = wrapped($head, $source, $tail . ';$CaddieRunner::finished=1');
    ($status, $finished) = (0, 0);
    if (survives(sub { run_afresh($text, @arguments); 1 })) {
        # A return outside any sub ends an eval quietly, but is an error in a program.
        return 'cold' unless $finished || length $@;
        $status = 255 unless $finished;
    }
    run_end_blocks(take_end_blocks());
    return 'exit', $status & 255;
}

sub with_bare_name {
    return $source =~ s/\A(\s*(?:#.*\n\s*)*)(?=sub\s*[{(])/$1\$CaddieRunner::bare=/r;
}

# Runs the source, and gives its subs by name: those with these names, or else all.
sub load_functions {
    my @names = @_;
    $bare = undef;
    my $result = run_afresh(wrapped('', with_bare_name(), ''));
    die $@ if length $@;    ## no critic (RequireCarping)
    my %found = ($BARE => $bare // $result);
    for my $name (grep { /\A[a-z_]\w*\z/i } @names ? map { s/\A\$//r } @names : keys %main::) {
        my $glob = glob_named($name);
        $found{$name} = *{$glob}{CODE} if *{$glob}{CODE} && defined &{ *{$glob}{CODE} };
        $found{"\$$name"} = ${ *{$glob}{SCALAR} };
    }
    return map { $_ => $found{$_} } grep { ref $found{$_} eq 'CODE' } keys %found;
}

# A line for each function: its name, then the names that it uses.
sub list_functions {
    my %found = load_functions();
    require_quietly('B/Deparse.pm');
    my @names = ((reverse sort grep { $_ ne $BARE } keys %found), grep { $found{$_} } $BARE);
    my @own = grep { $_ eq $BARE || B::svref_2object($found{$_})->FILE =~ /\A(?:\Q$path\E\z|\(eval )/ } @names;
    # An imported sub is only the answer where nothing else could be.
    my (%name_of, @lines);
    $name_of{ $found{$_} } //= $_ for @own ? @own : @names;
    local ($/, $\, $,, $") = ("\n", undef, undef, ' ');
    for my $name (sort values %name_of) {
        my @used = B::Deparse->new->coderef2text($found{$name}) =~ /(\$?\w+)/g;
        push @lines, join ' ', $name, map { $name_of{ $found{$_} // '' } // () } @used;
    }
    return 'text', join "\n", @lines;
}

# The modules that this needs cannot be unloaded, so a fork does it. A search asks about many
# sources, and is spared the time.
sub inspect {
    return list_functions() if $inspections++ || %batch;
    my $child = fork // die "cannot fork: $!\n";
    if (!$child) {
        $process = $$;
        respond(\&list_functions);
        kill 'KILL', $process;    # An exit would run the source's END blocks.
    }
    waitpid $child, 0;
    CORE::exit 1 if ($? & 127) != 9;
    return 'replied';
}

sub unescaped {
    my ($text) = @_;
    utf8::decode($text);
    $text =~ s{\\(?:u(d[89ab]..)\\u(....)|u(....)|(.))}
        {$1 ? chr(0x10000 + (hex($1) & 1023) * 1024 + (hex($2) & 1023)) : $3 ? chr hex $3 : $ESCAPED{$4} // $4}gie;
    return $text;
}

# A whole number that Perl would round is a bigint if the source has those, and else a string.
sub number {
    my ($word) = @_;
    return 0 + $word if $word !~ /\A-?\d{19,}\z/ || 0 + $word eq $word;
    return "$switch{prelude}$source" =~ /\buse\s+big(?:int|num|rat)\b/ ? Math::BigInt->new($word) : "$word";
}

# The values in a text of valid JSON.
sub from_json {
    my ($text) = @_;
    my @open = ([]);
    while ($text =~ /([\[{])|([\]}])|"(.*?(?<!\\)(?:\\\\)*)"|([-+.\w]+)/gs) {
        my ($opens, $closes, $string, $word) = ($1, $2, $3, $4);
        if ($opens) { push @open, []; next }
        my $value =
              $closes                ? ($closes eq ']' ? pop @open : { @{ pop @open } })
            : defined $string        ? unescaped($string)
            : exists $LITERAL{$word} ? $LITERAL{$word}
            :                          number($word);
        push @{ $open[-1] }, $value;
    }
    return @{ $open[0] };
}

sub quoted {
    my ($text) = @_;
    $text =~ s/(["\\\0-\x1f])/sprintf '\\u%04x', ord $1/ge;
    utf8::encode($text);
    return qq{"$text"};
}

# Perl prints 15 digits of a double, which may need 17.
sub all_digits {
    my ($number) = @_;
    return (grep { $_ == $number } "$number", map { sprintf "%.${_}e", $number } 15, 16)[0];
}

# Dies if the value has no JSON form.
sub to_json {
    my ($value, $depth) = @_;
    die "too deep\n" if ++$depth > $DEEPEST_JSON;
    return 'null' if !defined $value;
    return '[' . join(',', map { to_json($_, $depth) } @$value) . ']' if ref $value eq 'ARRAY';
    return '{' . join(',', map { quoted($_) . ':' . to_json($value->{$_}, $depth) } sort keys %$value) . '}' if ref $value eq 'HASH';
    return $$value ? 'true' : 'false' if ref $value eq 'SCALAR' && $$value =~ /\A[01]\z/;
    return $value ? 'true' : 'false' if defined &builtin::is_bool && &builtin::is_bool($value);
    my $text = "$value";
    my $is_numeral = $text =~ /\A-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]\d+)?\z/a;
    # A number, unlike a string, makes & work on numbers. An object such as a bigint is its digits.
    my $is_number = ref $value || !utf8::is_utf8($value) && length('' & $value);
    return $text if $is_numeral && ref $value;
    return all_digits($value) if $is_numeral && $is_number && 0 + $value eq $text;
    die "no JSON form\n" if ref $value || $is_number && $value * 0 != 0;
    return quoted($text);
}

sub json_of {
    my ($value) = @_;
    local ($@, $SIG{__DIE__}, $^W) = ('', undef, 0);
    return scalar eval { to_json($value, 0) };
}

sub type_of {
    my ($value) = @_;
    return ref $value ? ref($value) . ' reference' : 'scalar';
}

sub apply {
    my ($lines) = @_;
    my $result = $function->(from_json($lines));
    my $text   = json_of($result);
    return defined $text ? ('text', $text) : ('other', type_of($result));
}

# The last call is in the caller's context.
sub call_curried {
    my ($callee, $arguments, $index) = @_;
    return $callee->($arguments->[$index]) if $index == $#$arguments;
    return call_curried(scalar $callee->($arguments->[$index]), $arguments, $index + 1);
}

sub invoke {
    my ($payload) = @_;
    my ($header, $lines) = split /\n/, $payload, 2;
    my ($is_curried, undef, $wants_list) = from_json($header);
    my @arguments = from_json($lines // '');
    my $before    = json_of(\@arguments);
    my $call      = sub { $is_curried && @arguments ? call_curried($function, \@arguments, 0) : $function->(@arguments) };
    my @results   = $wants_list ? $call->() : scalar $call->();
    my $result    = $wants_list && (@results != 1 || !ref $results[0]) ? \@results : $results[0];
    my ($value, $after) = (json_of($result), json_of(\@arguments));
    my @fields = ('"type":' . quoted(type_of($result)), '"truthy":' . ($result ? 'true' : 'false'));
    push @fields, qq{"value":$value} if defined $value;
    # Using a string as a number can make it one, which is no change.
    push @fields, qq{"arguments":$after} if defined $after && $after =~ tr/"//dr ne $before =~ tr/"//dr;
    return 'text', '{' . join(',', @fields) . '}';
}

sub answer {
    my ($verb, $payload) = @_;
    return read_source($payload) if $verb eq 'source';
    return run_program()         if $verb eq 'stdin';
    return run_program($payload) if $verb eq 'argv';
    return apply($payload)       if $verb eq 'apply';
    return invoke($payload)      if $verb eq 'invoke';
    return inspect()             if $verb eq 'inspect';
    if ($verb eq 'load') {
        my ($name) = split ' ', $payload;
        my %found = load_functions($name);
        $function = $found{$name} // $found{"\$$name"};
        return $function ? 'text' : %batch ? 'other' : die "the source defines no function $name\n";
    }
    return 'cold' if $verb ne 'call';
    my $result = $function->($payload);
    return ref $result ? ('other', type_of($result)) : ('text', $result || '');
}

sub respond {
    my ($code, @request) = @_;
    my @answer;
    survives(sub { @answer = eval { $code->(@request) } or complain($@); 1 }) or complain("exit was called\n");
    flush();
    reply(@answer ? @answer : 'threw') if !@answer || $answer[0] ne 'replied';
    return;
}

sub complain {
    my ($message) = @_;
    local ($\, $,) = ();
    return print STDERR $message;
}

*CORE::GLOBAL::exit = sub : prototype(;$) { $status = int($_[0] // 0); goto CADDIE_EXIT };
# Perl makes ARGVOUT on the first read of ARGV, and crashes if it is deleted.
%at_start = map { $_ => 1 } 'ARGVOUT', grep { !/\A[ab]\z/ } keys %main::;
@shared = map { glob_named($_) } grep { $_ !~ $PERLS_OWN } keys %main::;
@shared_scalars = map { *{ glob_named($_) }{SCALAR} } grep { /\A[a-z]+\z/i } keys %main::;

my @request = ('source', '');
CADDIE_REQUEST: respond(\&answer, @request);
@request = %batch && length $batch{requests} ? take_request() : receive();
goto CADDIE_REQUEST;
