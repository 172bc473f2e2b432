\\ PARI/GP as a rival for tables. The dice are in the environment variable DICE, and the output is
\\ the line that contender.h describes.
default(debugmem, 0);
default(nbthreads, 1);
default(parisizemax, "8G");

terms = [eval(strsplit(term, "d")) | term <- strsplit(getenv("DICE"), "+")];
start = getwalltime();
counts = vecprod([Pol(vector(term[2], face, 1))^term[1] | term <- terms]);
seconds = (getwalltime() - start) / 1000;

digest = Mod(0, 2^61 - 1);
for (k = 0, poldegree(counts), digest = digest * 1000003 + polcoef(counts, k));
printf("%.3f %d 0\n", seconds, lift(digest));
quit
