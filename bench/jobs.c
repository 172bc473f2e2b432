/* The jobs and their targets. Keep a group's rows together. */
#include "jobs.h"

#include "paths.h"

#define MIXED_DICE "500d4+500d6+500d8+500d10+500d12+500d20"
#define MILLION_DICE "1000000d6 --at 3500000 --show count"
#define TWENTY_PLACES " --show decimal --digits 20"
#define LONG_TABLE "30000d6 --show count"
#define VERIFY_INPUTS "sh '" VERIFY_INPUTS_PATH "' \"$NDICE\" doubles.tsv cases.csv"
#define WRITE_TRIALS "seq -f 'binom(1,%g/10001)' -s + 10000 >trials.txt"
#define WRITE_DOUBLES                                                                              \
    "seq 10000 | awk '{ printf \"binom(1,f64(%.17g))+\", $1 / 10001 } END { print 0 }' "           \
    ">doubles.txt"
#define FIFTEEN_DIGITS " --show sci --digits 15 --threads 1"

#define ONE " --threads 1"
#define TWO " --threads 2"
#define TWO_AGAINST_ONE(words)                                                                     \
    JOB_VARIANT, .arguments = words TWO, .baseline = words ONE, .min_speedup = 1.7
#define GROWTH(large, small) JOB_GROWTH, .arguments = large ONE, .baseline = small ONE

const job jobs[] = {
    {"small", JOB_SMALL_TABLE, .arguments = "1000d6"},
    {"small", JOB_SMALL_TABLE, .arguments = "100d4+100d6+100d20"},
    {"small", JOB_UNLIKE_TABLE, .arguments = "ranks(200)"},
    {"small", JOB_UNLIKE_TABLE, .arguments = "trials(500)"},
    {"small", JOB_UNLIKE_TABLE, .arguments = "weighted(20,300)"},
    {"small", JOB_PRINT, .arguments = "1000d6 --show count"},
    {"small", JOB_PRINT, .arguments = "1000d6 --show fraction"},
    {"small", JOB_PRINT, .arguments = "10000d6 --mod 1000000000"},
    {"small", JOB_VARIANT, .arguments = "1000d6 --show count",
     .baseline = "1000d6 --show count --method convolve"},
    {"small", JOB_VARIANT, .arguments = "2000d6 2", .baseline = "2000d6 1", .route = IN_LIBRARY},
    {"small", JOB_SHARE, .arguments = "1000d6 --shard 2/4", .baseline = "1000d6", .route = TO_PIPE},
    {"small", GROWTH("1000d6", "100d6")},

    {"tables", JOB_TABLE, .arguments = "10000d6", .min_speedup = 15, .max_half_tables = 1.3},
    {"tables", JOB_TABLE, .arguments = "1000d100", .min_speedup = 70, .max_half_tables = 1.3},
    {"tables", JOB_TABLE, .arguments = MIXED_DICE, .min_speedup = 25, .max_half_tables = 1.3},

    {"unlike", JOB_UNLIKE_TABLE, .arguments = "ranks(1000)", .min_speedup = 10},
    {"unlike", JOB_UNLIKE_TABLE, .arguments = "inversions(500)", .min_speedup = 6},
    {"unlike", JOB_UNLIKE_TABLE, .arguments = "trials(3000)", .min_speedup = 1.1},
    {"unlike", JOB_UNLIKE_TABLE, .arguments = "weighted(5000,6)", .min_speedup = 4},
    {"unlike", JOB_UNLIKE_TABLE, .arguments = "weighted(500,100)", .min_speedup = 3},
    {"unlike", JOB_UNLIKE_TABLE, .arguments = "weighted(50,2000)", .min_speedup = 3},

    {"start-up", JOB_START_UP, .arguments = "3d6", .max_time = 2},

    {"printing", JOB_PRINT, .arguments = "10000d6 --show count" TWO, .min_speedup = 25},
    {"printing", JOB_PRINT, .arguments = "10000d6 --show fraction" TWO, .min_speedup = 50},

    {"one-thread", JOB_PRINT, .arguments = "10000d6 --show count" ONE},
    {"one-thread", JOB_PRINT, .arguments = "10000d6 --show fraction" ONE},

    {"events", JOB_COMMAND, .arguments = "10000d6 --at 35000 --show fraction"},
    {"events", JOB_COMMAND, .arguments = MILLION_DICE ONE, .max_time = 4},
    {"events", JOB_COMMAND, .arguments = MILLION_DICE TWO, .max_time = 15},

    {"rounded", JOB_COMMAND, .arguments = "1000000d6" TWENTY_PLACES, .max_time = 4},
    {"rounded", JOB_COMMAND, .arguments = "1000000000d6 --at-most 3500100000" TWENTY_PLACES,
     .max_time = 30, .max_megabytes = 1000},
    {"rounded", JOB_COMMAND,
     .arguments = "binom(20000000000,1/2) --at-most 10000100000" TWENTY_PLACES, .max_time = 30},
    {"rounded", JOB_COMMAND, .arguments = "stats binom(1000000000,1/3) --quantile 0.975",
     .max_time = 30},

    {"tails", JOB_FLOAT, .arguments = "@trials.txt --at-least 5500" FIFTEEN_DIGITS,
     .baseline = "trials 10000 5500", .prepare = WRITE_TRIALS, .max_time = 0.4,
     .max_megabytes = 50},
    {"tails", JOB_COMMAND, .arguments = "@doubles.txt --show double" ONE, .prepare = WRITE_DOUBLES,
     .max_time = 4},
    {"tails", JOB_FLOAT, .arguments = "sum(i=1..1000,d{0,i}) --at-most 240000" FIFTEEN_DIGITS,
     .baseline = "ranks 1000 240000", .max_time = 0.4},
    {"tails", JOB_COMMAND, .arguments = "sum(i=1..5000,d{0,i}) --at-most 6000000" FIFTEEN_DIGITS,
     .max_time = 4},
    {"tails", JOB_FLOAT, .arguments = "sum(i=1..1000,d(i)-1) --at-most 240000" FIFTEEN_DIGITS,
     .baseline = "inversions 1000 240000", .max_time = 0.5},
    {"tails", JOB_COMMAND, .arguments = "stats @trials.txt --quantile 0.975" ONE,
     .prepare = WRITE_TRIALS, .max_time = 4},
    {"tails", JOB_COMMAND, .arguments = "stats sum(i=1..1000,d(i)-1) --quantile 0.975" ONE,
     .max_time = 4},
    {"tails", JOB_COMMAND, .arguments = "stats 1000000d{0,1,1000} --show mode" ONE, .max_time = 20},

    {"pools", JOB_COMMAND, .arguments = "100d20kh50", .max_time = 0.1},
    {"pools", JOB_COMMAND, .arguments = "50d100kh25", .max_time = 0.3},
    {"pools", JOB_COMMAND, .arguments = "1000d20kh10", .max_time = 0.1},
    {"pools", JOB_COMMAND, .arguments = "[20d6,20d8,20d10]kh10", .max_time = 0.3},
    {"pools", JOB_COMMAND, .arguments = "sum(i=1..500,d(i))", .max_time = 5},

    {"loops", JOB_COMMAND,
     .arguments = "'while(a=30,b=30,a>0 and b>0,let(x=(min(a,3))d6,y=(min(b,2))d6,n=min(a,b,2),"
                  "k=sum(i=1..n,x[i]>y[i]),(a-n+k,b-k)),a>0)'",
     .max_time = 1},
    {"loops", JOB_COMMAND,
     .arguments = "'while(x=25,y=20,x%60 and y%60,if(d2==1,(x+d{-1,1},y),(x,y+d{-1,1})),x==0)'"},

    {"hands", JOB_COMMAND, .arguments = "largest_set(100d10)" ONE, .max_time = 0.2},
    {"hands", JOB_COMMAND, .arguments = "'let(p=100d10,max(f=1..10,p cs(f)))'" ONE, .max_time = 1},
    {"hands", JOB_COMMAND, .arguments = "longest_straight(30d20)" ONE, .max_time = 0.05},
    {"hands", JOB_COMMAND, .arguments = "let(a=20d6,b=20d6,sum(i=1..20,a[i]>b[i]))" ONE,
     .max_time = 1},
    {"hands", JOB_COMMAND,
     .arguments = "let(a=pool(6,4d6kh3),b=pool(6,4d6kh3),sum(i=1..6,a[i]>b[i]))" ONE,
     .max_time = 0.3},

    {"memory", JOB_COMMAND, .arguments = LONG_TABLE ONE, .max_megabytes = 64},
    {"memory", JOB_COMMAND, .arguments = LONG_TABLE TWO, .max_megabytes = 64},

    {"verify", JOB_COMMAND, .arguments = "verify 10000d6 doubles.tsv", .prepare = VERIFY_INPUTS,
     .max_time = 3, .max_megabytes = 64},
    {"verify", JOB_COMMAND, .arguments = "verify --cases binom({n},f64({p})) cases.csv",
     .prepare = VERIFY_INPUTS, .max_time = 2},
    {"verify", JOB_COMMAND, .arguments = "verify --as samples d20 rolls.txt",
     .prepare = "shuf -r -i 1-20 -n 10000000 >rolls.txt", .max_time = 10, .max_megabytes = 16},
    {"verify", JOB_COMMAND, .arguments = "verify --as samples d1000000000 rolls.txt",
     .prepare = "shuf -r -i 1-1000000000 -n 10000000 >rolls.txt", .max_time = 10},

    {"shards", JOB_SHARE, .arguments = LONG_TABLE ONE " --shard 16/32", .baseline = LONG_TABLE ONE,
     .max_time = 0.15},
    {"shards", JOB_SHARE, .arguments = LONG_TABLE ONE " --shard 16/32", .baseline = LONG_TABLE ONE,
     .route = TO_PIPE, .max_time = 0.15},

    {"threads", TWO_AGAINST_ONE("10000d6 --show count")},
    {"threads", TWO_AGAINST_ONE("10000d6 --show fraction")},
    {"threads", JOB_VARIANT, .arguments = "10000d6 2", .baseline = "10000d6 1", .route = IN_LIBRARY,
     .min_speedup = 1.7},
    {"threads", TWO_AGAINST_ONE(MILLION_DICE)},
    {"threads", TWO_AGAINST_ONE(LONG_TABLE)},

    {"evaluator", JOB_COMMAND,
     .arguments = "'sum(1000000d6)>sum(1000000d6)' --at 1 --show decimal --digits 10",
     .max_time = 4},
    {"evaluator", JOB_COMMAND,
     .arguments = "'abs(binom(1000000000,1/2)-500000000)' --at-least 50000 --show sci --digits 15",
     .max_time = 4},
    {"evaluator", JOB_COMMAND, .arguments = "3d1000000dl1dh1 --at 500000", .max_time = 4},
    {"evaluator", JOB_COMMAND, .arguments = "stats '8d6!!kh2' --digits 9", .max_time = 4},
    {"evaluator", JOB_COMMAND,
     .arguments = "'max(d8!,d6!)>max(d6!,d6!)' --at 1 --show decimal --digits 12", .max_time = 4},
    {"evaluator", JOB_COMMAND, .arguments = "'pool(1000,d6!)' --at 4200 --show sci", .max_time = 4},
    {"evaluator", JOB_COMMAND,
     .arguments = "'[10d4,10d6,10d8,10d10,10d12,10d20]dl1' --at 300 --show sci", .max_time = 4},

    {"draws", JOB_COMMAND, .arguments = "draw(300,d600) --show count" ONE, .max_time = 1},
    {"draws", JOB_COMMAND, .arguments = "draw(500,d1000) --at-most 245000" ONE, .max_time = 5},
    {"draws", JOB_COMMAND,
     .arguments = "draw(200,d{51:50,211:110,417:96,590:77,734:67}) --at-most 78000" ONE,
     .max_time = 4},
    {"draws", JOB_COMMAND, .arguments = "draw(5000,d10000) --at-most 24500000" FIFTEEN_DIGITS},

    {"modular", JOB_PRINT, .arguments = "100000d6 --mod 998244353" ONE, .max_time = 0.2},
    {"modular", JOB_PRINT, .arguments = "100000d6 --mod 1000000000" ONE},
    {"modular", JOB_PRINT, .arguments = "1000000d6 --mod 1000000007 --at 3500000" ONE},
    {"modular", JOB_COMMAND, .arguments = "1e7d6 --at 35000000 --mod 1000000007" ONE,
     .max_time = 4},
    {"modular", JOB_COMMAND, .arguments = "1e12d6 --at 3500000000000 --mod 10007" ONE,
     .max_time = 1},
    {"modular", JOB_COMMAND, .arguments = "1000000d6%7 --show count" ONE, .max_time = 3},

    {"sampling", JOB_COMMAND, .arguments = "hypergeom(20000,300,500) --at-least 40" ONE,
     .max_time = 0.05},
    {"sampling", JOB_COMMAND,
     .arguments = "hypergeom(1e9,4e8,1e8) --at-least 40000001" FIFTEEN_DIGITS, .max_time = 0.5},
    {"sampling", JOB_COMMAND, .arguments = "nbinom(1000000,7/10) --at-most 428571" FIFTEEN_DIGITS,
     .max_time = 0.3},
    {"sampling", JOB_COMMAND, .arguments = "nbinom(1e9,1/3) --at-most 2000000000" FIFTEEN_DIGITS,
     .max_time = 0.3},
    {"sampling", JOB_COMMAND, .arguments = "stats hypergeom(1e9,4e8,1e8) --quantile 0.975" ONE},
    {"sampling", JOB_COMMAND, .arguments = "nbinom(1000000,7/10) --quantity sf --show double" ONE},

    {"python", JOB_PYTHON, .arguments = "load('ndice')", .max_milliseconds = 30},
    {"python", JOB_PYTHON, .arguments = "loop(ndice.binom(20, 0.3))",
     .baseline = "loop(stats.binom(20, 0.3))", .min_speedup = 5},
    {"python", JOB_PYTHON, .arguments = "loop(ndice.Roll('20d10cs>=8'))",
     .baseline = "loop(stats.binom(20, 0.3))", .min_speedup = 5},
    {"python", JOB_PYTHON, .arguments = "ndice.dice(10000, 6).counts()", .max_time = 1.5},
    {"python", JOB_PYTHON, .arguments = "ndice.dice(10000, 6).pmf(np.arange(10000, 60001))",
     .max_time = 0.5},
    {"python", JOB_PYTHON, .arguments = "ndice.binom(10**6, 0.3).sf(anywhere)", .max_time = 4},
    {"python", JOB_PYTHON, .arguments = "ndice.binom(10**6, 0.3).sf(near_mean)", .max_time = 4},
    {"python", JOB_PYTHON, .arguments = "ndice.poisson_binom(chances).sf(5100)", .max_time = 1},

    {"growth", JOB_GROWTH, .arguments = "10000d6 1", .baseline = "1000d6 1", .route = IN_LIBRARY},
    {"growth", GROWTH("20000d6 --show count", "2000d6 --show count")},
    {"growth", GROWTH("20000d6 --show fraction", "2000d6 --show fraction")},
    {"growth", GROWTH("20000d6 --show sci", "2000d6 --show sci")},
    {"growth", GROWTH("20000d6 --quantity cdf --show count", "2000d6 --quantity cdf --show count")},
    {"growth", GROWTH("5000d4+5000d6 --show count", "500d4+500d6 --show count")},
    {"growth", GROWTH("10000d{1:3,2:1,4:2} --show count", "1000d{1:3,2:1,4:2} --show count")},
    {"growth", GROWTH("100000d6 --from 350000 --to 350099 --show count",
                      "10000d6 --from 35000 --to 35099 --show count")},
    {"growth", GROWTH(MILLION_DICE, "100000d6 --at 350000 --show count")},
    {"growth",
     GROWTH("1000000d6 --at-most 3400000 --show count", "100000d6 --at-most 340000 --show count")},
    {"growth", GROWTH("binom(1000000,1/3) --at-most 330000 --show count",
                      "binom(100000,1/3) --at-most 33000 --show count")},
};

const size_t job_count = sizeof jobs / sizeof jobs[0];
