use strict;

my @sums;
while (my $line = <STDIN>) {
    my @cells = split(" ", $line);
    for my $column (0 .. $#cells) {
        $sums[$column] += $cells[$column];
    }
}
print join(" ", @sums), "\n";
