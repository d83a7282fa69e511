sub distance {
    my ($first, $second) = @_;
    my $count = 0;
    for (my $i = 0; $i < length($first); $i++) {
        if (substr($first, $i, 1) ne substr($second, $i, 1)) {
            $count++;
        }
    }
    return $count;
}
