#include <stdio.h>

unsigned play(void);

int main(void) {
    printf("heard %u\n", play());
    return 0;
}
