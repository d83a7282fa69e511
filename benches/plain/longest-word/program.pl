use strict;
use warnings;

my $line = <STDIN>;
chomp $line;
my $longest = "";
foreach my $word (split(/ /, $line)) {
    if (length($word) > length($longest)) {
        $longest = $word;
    }
}
print $longest . " " . length($longest) . "\n";
