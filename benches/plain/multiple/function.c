int least_multiple(int first, int second) {
    int a = first;
    int b = second;
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return first / a * second;
}
