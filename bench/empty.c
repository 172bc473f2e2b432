/* The least that a program can cost. It is linked with all of the static library, none of which
 * runs, so that the linker keeps just the shared libraries that the command loads. */
int main(void)
{
    return 0;
}
