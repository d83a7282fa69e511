#!/bin/sh
# caddie_brainfuck.sh CC SOURCE: builds a source for code.golf's machine. Its tape is a ring of
# 65,536 bytes, and the end of the input leaves a cell as it is.
{
    echo 'unsigned char tape[65536];'
    echo 'int getchar(void), putchar(int);'
    echo 'int main(void) { unsigned short at = 0; int byte; do {'
    tr -cd '][<>.,+-' <"$2" | fold -w 1 | sed -e 's/^[-+]$/tape[at]&&;/; s/^>$/at++;/; s/^<$/at--;/' \
        -e 's/^\[$/while (tape[at]) {/; s/^]$/}/; s/^\.$/putchar(tape[at]);/' \
        -e 's/^,$/if ((byte = getchar()) >= 0) tape[at] = byte;/'
    echo '} while (0); }'
} >answer.c
exec "$1" -O1 -o answer answer.c
