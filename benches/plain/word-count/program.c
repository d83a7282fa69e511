#include <stdio.h>

int main(void) {
    int character;
    int words = 0;
    int inside = 0;
    while ((character = getchar()) != EOF) {
        if (character == ' ' || character == '\n') {
            inside = 0;
        } else if (!inside) {
            inside = 1;
            words++;
        }
    }
    printf("%d\n", words);
    return 0;
}
