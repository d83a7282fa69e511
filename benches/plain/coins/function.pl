sub fewest_coins {
    my $amount = shift;
    my @coins = (25, 10, 5, 1);
    my $count = 0;
    foreach my $coin (@coins) {
        while ($amount >= $coin) {
            $amount = $amount - $coin;
            $count = $count + 1;
        }
    }
    return $count;
}
