#include <stdio.h>

int main(void) {
    int number;
    int bits[32];
    int count = 0;
    scanf("%d", &number);
    do {
        bits[count] = number % 2;
        count++;
        number = number / 2;
    } while (number > 0);
    for (int i = count - 1; i >= 0; i--) {
        printf("%d", bits[i]);
    }
    printf("\n");
    return 0;
}
