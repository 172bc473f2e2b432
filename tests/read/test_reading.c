/* Small files, each with the values that a person reads in it. Outcomes 2 to 4 can occur. */
#include "support/harness.h"
#include "verify/convention.h"
#include "verify/read/reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define LIST "0.25 0.5 0.25"
#define TABLE "2:0.25 3:0.5 4:0.25"
#define PERCENT "2:25 3:50 4:25 %"

typedef struct {
    const char *file, *expected, *column;
} example;

static const example readable[] = {
    {"", "", NULL},
    {"no numbers here\n", "", NULL},
    {"[]", "", NULL},
    {"0.25\r0.5\r\r0.25", LIST, NULL},
    {"+.25, .5, .25,\n", LIST, NULL},
    {"0.25 0.5\n0.25\n", LIST, NULL},
    {"0,25\n0,05\n0,25\n", "0.25 0.05 0.25", NULL},
    {"0,25;0,5;0,25\n", LIST, NULL},
    {"Distribution of 2d2\nn = 2\n2026-01-02 10:11:12\n\n0.25\n0.5\n0.25\nTotal: 1.0\n", LIST,
     NULL},
    {"pmf: 0.25 0.5 0.25\n", LIST, NULL},
    {"n = 2, sides = 2\npmf = [0.25, 0.5, 0.25]\n", LIST, NULL},
    {"p\n0.25\n0.5\n0.25\n", LIST, NULL},
    {"(Decimal('0.25'), Decimal('0.5'), Decimal('0.25'))", LIST, NULL},
    {"Fraction(1, 4)\nFraction(1, 2)\n1//4\n", "1/4 1/2 1/4", NULL},
    {"array([0.25, 0.5 , 0.25], shape=(3,), dtype=float32)", LIST " binary32", NULL},
    {"[[0.25]\n [0.5 ]\n [0.25]]", LIST, NULL},
    {"[[0.25, 0.5, 0.25]]", LIST, NULL},
    {"3-element Vector{Float64}:\n 0.25\n 0.5\n 0.25\n", LIST, NULL},
    {"[1] 0.25 0.5\n[3] 0.25\n", LIST, NULL},
    {"[1] 0.25\n[1] 0.5\n[1] 0.25\n", LIST, NULL},
    {"1    0.5\n0    0.25\n2    0.25\nName: p, dtype: float64\n", LIST, NULL},
    {"{\"n\": 2, \"dice\": [2, 2], \"pmf\": [0.25, 0.5, 0.25]}", LIST, NULL},
    {"[1n, 2n, 1n]", "1 2 1", NULL},
    {"2.5D-01 0.5-100 \xE2\x88\x92"
     "1E+02 0X1.8P-3",
     "2.5e-1 0.5e-100 -1e2 0x1.8p-3", NULL},
    {"-nan(ind) NA Infinity -Inf", "nan nan inf -inf", NULL},
    {"[null, 0.5, \"-inf\"]", "nan 0.5 -inf", NULL},
    {"3\t1.000\n", "3:1.000", NULL},
    {"9007199254740993\t7.0591e-779\n-5\t1\n", "-5:1 9007199254740993:7.0591e-779", NULL},
    {"2\t0.5\n3\t0.25\n>3\t0.25\n", "2:0.5 3:0.25 >3:0.25", NULL},
    {"outcome,numerator,denominator\n2,1,4\n3,1,2\n4,1,4\n", "2:1/4 3:1/2 4:1/4", NULL},
    {"4.0e+00 0.25\n2.0e+00 0.25\n30e-1 0.5\n", TABLE, NULL},
    {"\xEF\xBB\xBFMy table;;\r\n;;\r\nsum;p;\r\n2;0,25;\r\n;;\r\n3;0,5;\r\n4;0,25;\r\nTotal;1;\r\n",
     TABLE, NULL},
    {"\"sum\",\"p\"\n\"2\",\"0,25\"\n\"3\",\"0,5\"\n\"4\",\"0,25\"\n", TABLE, NULL},
    {"p,sum\n0.25,2\n0.5,3\n0.25,4\n", TABLE, NULL},
    {"sum,note,p\n2,low,0.25\n3,,0.5\n4,\"a, b\",0.25\n", TABLE, NULL},
    {"| sum | p |\n|---|---|\n| 2 | 0.25 |\n| 3 | 0.5 |\n| 4 | 0.25 |\n", TABLE, NULL},
    {"Probabilities\n2 0.25\n3 0.5 # the mode\n# note\n4 0.25\n", TABLE, NULL},
    {"2 0.25 **\n3 0.5 ****\n4 0.25 **\n", TABLE, NULL},
    {"   0     1\n0  2  0.25\n1  3  0.5\n2  4  0.25\n\n[3 rows x 2 columns]\n", TABLE, NULL},
    {"     [,1] [,2]\n[1,] 2 0.25\n[2,] 3 0.5\n[3,] 4 0.25\n", TABLE, NULL},
    {"x,2,3,4\np,0.25,0.5,0.25\n", TABLE, NULL},
    {"[2, 3, 4]\n[0.25, 0.5, 0.25]\n", TABLE, NULL},
    {"2 0.25 3 0.5 4 0.25\n", TABLE, NULL},
    {"[2, 0.25, 3, 0.5, 4, 0.25]", TABLE, NULL},
    {"2\n0.25\n3\n0.5\n4\n0.25\n", TABLE, NULL},
    {"outcome,numerator,denominator\n2,1,4\n>2,3,4\n", "2:1/4 >2:3/4", NULL},
    {"(2, 0.25)\n(3, 0.5)\n(4, 0.25)\n", TABLE, NULL},
    {"P(X=2) = 0.25\nP(X=3) = 0.5\nP(X=4) = 0.25\nmean = 3.0\n", TABLE, NULL},
    {"n=2 sum=2 p=0.25\nn=2 sum=3 p=0.5\nn=2 sum=4 p=0.25\n", TABLE, NULL},
    {"[1] \"sum 2 : 0.25\"\n[1] \"sum 3 : 0.5\"\n[1] \"sum 4 : 0.25\"\n", TABLE, NULL},
    {"2 -> 1/4\n3 -> 1/2\n4 -> 1/4\n", "2:1/4 3:1/2 4:1/4", NULL},
    {"sum 2: 25%\nsum 3: 50 %\nsum 4: 25%\n", PERCENT, NULL},
    {"#,%\n2,25\n3,50\n4,25\n", PERCENT, NULL},
    {"2: 1 way\n3: 2 ways\n4: 1 way\n", "2:1 3:2 4:1 counts", NULL},
    {"2: 1\n3: 1,234,567\n4: 1,000\n", "2:1 3:1234567 4:1000", NULL},
    {"defaultdict(<class 'float'>, {2: 0.25, 3: 0.5, 4: 0.25})", TABLE, NULL},
    {"Counter({3: 0.5, 2: 0.25, np.int64(4): np.float64(0.25)})", TABLE, NULL},
    {"dict_items([(2, 0.25), (3, 0.5), (4, 0.25)])", TABLE, NULL},
    {"(array([2, 3, 4]), array([0.25, 0.5, 0.25]))", TABLE, NULL},
    {"[[2.   0.25]\n [3.   0.5 ]\n [4.   0.25]]", TABLE, NULL},
    {"{2=0.25, 3=0.5, 4=0.25}", TABLE, NULL},
    {"Dict{Int64, Float64} with 3 entries:\n  4 => 0.25\n  2 => 0.25\n  3 => 0.5\n", TABLE, NULL},
    {"structure(list(sum = 2:4, p = c(0.25, 0.5, 0.25)), class = \"data.frame\", row.names = c(NA, "
     "-3L))",
     TABLE, NULL},
    {"c(`2` = 0.25, `3` = 0.5, `4` = 0.25)", TABLE, NULL},
    {"{\"rows\": [{\"x\": 2, \"p\": 0.25}, {\"p\": 0.5, \"x\": \"3\"}, {\"x\": 4, \"p\": 0.25}]}",
     TABLE, NULL},
    {"{\"x\": 2, \"p\": 0.25}\n{\"x\": 3, \"p\": 0.5}\n{\"x\": 4, \"p\": 0.25}\n", TABLE, NULL},
    {"{\"columns\":[\"sum\",\"p\"],\"index\":[0,1,2],\"data\":[[2,0.25],[3,0.5],[4,0.25]]}", TABLE,
     NULL},
    {"{\"0\":{\"x\":2,\"p\":0.25},\"1\":{\"x\":3,\"p\":0.5},\"2\":{\"x\":4,\"p\":0.25}}", TABLE,
     NULL},
    {"{\"result\": {\"pmf\": {\"2\": 0.25, \"3\": 0.5, \"4\": 0.25}}}", TABLE, NULL},
    {"x,count,p\n2,1,0.25\n3,2,0.5\n4,1,0.25\n", TABLE, "p"},
    {"2 1 0.25\n3 2 0.5\n4 1 0.25\n", TABLE, "3"},
    {"p,sum,\"\"\n0.25,2,1\n0.5,3,2\n0.25,4,3\n", TABLE, NULL},
    {"sum,p,note\n2,0.25,\n3,0.5,the mode\n4,0.25,\n", TABLE, NULL},
    {"\xEF\xBC\x92,0.25\n3,0.5\n4,0.25\n", TABLE, NULL},
    {"outcome,numerator,denominator\n0,1,2\n1,1,2\n", "0:1/2 1:1/2", NULL},
    {"outcome,count,numerator,denominator\n2,1,1,4\n3,2,1,2\n", "2:1/4 3:1/2", "fraction"},
    {"Probabilit\xC3\xA9s\n2\xC2\xA0"
     "0.25\n3 0.5\n4 0.25\n",
     TABLE, NULL},
    {"x = [2, 3, 4]\np = [0.25, 0.5, 0.25]\n", TABLE, NULL},
    {"z =\n\n Columns 1 and 2:\n\n 0.25 0.5\n\n Column 3:\n\n 0.25\n", LIST, NULL},
    {"3\xC3\x97"
     "2 DataFrame\n Row | x      p\n     | Int64  Float64\n   1 |     2  0.25\n   2 |     3  0.5\n "
     "  3 |     4  0.25\n",
     TABLE, NULL},
    {"# dtype=float32\n// 1,000 omitted \\\n0.25\n0.5\n0.25\n", LIST, NULL},
    {"3-element Vector{Float32}:\n 0.25\n 0.5\n 0.25\n", LIST " binary32", NULL},
    {"miss,2,0.25\n#1,3,0.5\nmax,4,0.25\nTotal,,1\n", TABLE, NULL},
    {"x,\xCE\xA3 \xE2\x89\xA4,q\n2,0.25,1\n3,0.5,2\n4,0.25,3\n", TABLE, "\xCE\xA3 \xE2\x89\xA4"},
    {"{\"x\": [2, 3, 4], \"\\u03c0\": [0.25, 0.5, 0.25], \"q\": [1, 2, 1]}", TABLE, "\xCF\x80"},
    {"kind,x,p\na,2,0.25\nb,3,0.5\nc,4,0.25\nTotal,9,1.0\n", TABLE, NULL},
    {"\"\",\"t\",\"p\"\n\"0\",\"2\",\"0.25\"\n\"1\",\"3\",\"0.5\"\n\"2\",\"4\",\"0.25\"\n", TABLE,
     NULL},
    {"     kind  t     q\n0  tier 1  2  0.25\n1  tier 1  3   0.5\n2  tier 2  4  0.25\n", TABLE,
     NULL},
    {"Outcome     p\n roll 4  0.25\n roll 2  0.25\n roll 3   0.5\n", TABLE, NULL},
    {"Run 2026-01-02 10:11\n     [,1] [,2]\n[1,] 2 0.25\n[2,] 3 0.5\n[3,] 4 0.25\n", TABLE, NULL},
    {"Table 1: odds\nkind x p\na 2 0.25\nb 3 0.5\nc 4 0.25\n", TABLE, NULL},
    {"[1] 0.25 0.5 0.25\ndone in 0.003 s\n", LIST, NULL},
    {"/* made on\n 12 May, 1,000 runs */\n0.25 #low 2\n0.5 /* 3 */\n0.25\n", LIST, NULL},
    {"[0.25, /* 3 */ 0.5, //high 4\n0.25]", LIST, NULL},
    {"# percent %\n2 0.25\n3 0.5\n4 0.25\n", TABLE, NULL},
    {"#  %\n2  25\n3  50\n4  25\n", PERCENT, NULL},
    {"# of pips,q,exact chance\n2,1,0.25\n3,2,0.5\n4,1,0.25\n", TABLE, "exact chance"},
    {"Binomial(10, 0.3)\n[0.25, 0.5, 0.25]\n", LIST, NULL},
    {"Binomial(4, 0.3)\n2 0.25\n3 0.5\n4 0.25\n3 rows in 0.02 s\n", TABLE, NULL},
    {"\"x\",\"y\",\"note\"\n\"1\",2,0.25,\"\"\n\"2\",3,0.5,\"a\"\n\"3\",4,0.25,\"\"\n", TABLE,
     NULL},
    {"Results (n = 2)\n#1 2 0.25\n#2 3 0.5\n#3 4 0.25\n", TABLE, NULL},
    {"Binomial(4, 0.5)\nkind,x,p\n#1,2,0.25\n#2,3,0.5\n#3,4,0.25\n", TABLE, NULL},
    {"2 #1 0.25\n3 #1 0.5\n4 #2 0.25\n", TABLE, NULL},
    {"#2 1 0.9\n#3 2 0.9\n2 0.25\n3 0.5\n4 0.25\n", TABLE, NULL},
    {"t  q     what\n2  0.25  tier 1\n3  0.5   tier 1\n4  0.25  tier 2\n", TABLE, NULL},
    {"x p kind\n2 0.25 1 or 2\n3 0.5 1 or 2\n4 0.25 3 or 4\n", TABLE, NULL},
    {"kind x p\ntier 1 2 0.25\ntier 1 3 0.5\ntier 2 4 0.25\n", TABLE, NULL},
    {"x kind p\n0 2 a 0.25\n1 3 b 0.5\n2 4 c 0.25\n", TABLE, NULL},
    {"   #     p\n0  2  0.25\n1  3   0.5\n2  4  0.25\n", TABLE, NULL},
    {"Chance of each\n2      0.25\n3      0.5\n4      0.25\n", TABLE, NULL},
    {"$`2`\n[1] 0.25\n\n$`4`\n[1] 0.25\n", "2:0.25 4:0.25", NULL},
    {"{\"dice\": [2, 2], \"of\": {\"k\": 4, \"m\": 1}, \"rows\": [[2, 0.25], [3, 0.5]]}",
     "2:0.25 3:0.5", NULL},
    {"#1,000 rolls\nx,p,kind\n2,0.25,a\n3,0.5,b\n4,0.25,c\n", TABLE, NULL},
    {"#sum 3 0.5\nkind x p\na 2 0.25\nb 3 0.5\nc 4 0.25\n", TABLE, NULL},
    {"2 0.25\n3 0.5\n4 0.25\n3 rows\n", TABLE, NULL},
    {"{\"dice\": [2.0, 2.0], \"rows\": [[2.0, 0.25], [3.0, 0.5], [4.0, 0.25]]}", TABLE, NULL},
    {"{\"x\": [2, 3, 4], \"p\": [0.25, 0.5, 0.25], \"note\": {\"by\": \"me\", 7}}", TABLE, NULL},
    {"   t     q  note\n0  2  0.25     -\n1  3   0.5     -\n2  4  0.25     -\n", TABLE, NULL},
    {"pmf:\n{\"x\": 2, \"p\": 0.25}\n{\"x\": 3, \"p\": 0.5}\n{\"x\": 4, \"p\": 0.25}\n", TABLE,
     NULL},
    {"x 2 3 4\nsum 0.25 0.5 0.25\nsum: 1.0\n", TABLE, NULL},
    {"# x p\n2 0.25 a\n3 0.5 a\n4 0.25 a\n", TABLE, NULL},
    {"2 0.25 a\n3 0.5 a\n4 0.25 a\ndone in 0.003 s\n", TABLE, NULL},
    {"0.25 0.5 0.25\nrun 1: 0.02 s\nrun 2: 0.03 s\n", LIST, NULL},
    {"0.25\n0.5\n0.25\nP(X>2) = 0.75\nP(X>3) = 0.25\n", LIST, NULL},
    {"Rolling 2 2-sided dice:\n2 3 4\n0.25 0.5 0.25\n", TABLE, NULL},
    {"p = 0.5\n2 3 4\n0.25 0.5 0.25\n", TABLE, NULL},
    {"n=10 p=0.5\nroll=2 p=0.25\nroll=3 p=0.5\nroll=4 p=0.25\n", TABLE, NULL},
    {"{2: 0.25, 3: 0.5, 4: 0.25}\nP(X>=3) = 0.75\n", TABLE, NULL},
    {"[2 0.25;3 0.5]", "2:0.25 3:0.5", NULL},
    {"[0.25; 0.5; 0.25]", LIST, NULL},
    {"x\tq\tnote\n1\t2\t0.25\ta\n2\t3\t0.5\tb\n3\t4\t0.25\tc\n", TABLE, NULL},
    {"0 0\n1 0\n2 0.25\n3 0.5\n4 0.25\ndtype: float64\n", "0:0 1:0 " TABLE, NULL},
    {",0,1,2\nx,2,3,4\nkind,low,tier 2,None\np,0.25,0.5,0.25\n", TABLE, NULL},
    {"2 3 4\n0.25 0.5 0.25\n\n4 combinations\n", TABLE, NULL},
    {"Sum 1: nan\nSum 2: 0.25\nSum 3: 0.5\nSum 4: 0.25\n", "1:nan " TABLE, NULL},
    {"   0 1 2\nx  2 3 4\nn  1 2 1\n", "2:1 3:2 4:1", NULL},
    {"p = 0.5\np[2] = 0.25\np[3] = 0.5\np[4] = 0.25\n", TABLE, NULL},
    {"x,p\n2,0.25\n3,0.5\n4,0.25\nweights: 1 1 1 1\n", TABLE, NULL},
    {"$x\n[1] 2 3 4\n\n$p\n[1] 0.25 0.5 0.25\n", TABLE, NULL},
    {"[1] 0.25 0.5\n# note\n[3] 0.25\n", LIST, NULL},
    {"[2] 0.25\n[3] 0.5\n[4] 0.25\n", TABLE, NULL},
    {"2+,1\n3+,0.75\n4+,0.25\n", "2:1 3:0.75 4:0.25", NULL},
    {"2-,2,0.25\n3+,3,0.5\n3+,4,0.25\n", TABLE, NULL},
    {"[{\"2\": 0.25}, {\"3\": 0.5}, {\"4\": 0.25}]", TABLE, NULL},
    {"{\"p\": [0.25, 0.5, 0.25], \"sides\": [2, 2], \"x\": [2, 3, 4]}", TABLE, NULL},
    {"[[\"t\", \"q\", \"n\"], [2, 0.25, 1], [3, 0.5, 2], [4, 0.25, 1]]", TABLE, "q"},
    {"      q  n\nt\n2  0.25  1\n3   0.5  2\n4  0.25  1\n", TABLE, "q"},
    {"$ ./dice 2 2\nx 2 3 4\np 0.25 0.5 0.25\n", TABLE, NULL},
    {"- x: 2\n  p: 0.25\n- x: 3\n  p: 0.5\n- x: 4\n  p: 0.25\n", TABLE, NULL},
    {"   sum     p  cum prob\n0    2  0.25      0.25\n1    3   0.5      0.75\n2    4  0.25      "
     "1.00\n",
     TABLE, "p"},
    {"  The sum    p cum prob\n1       2 0.25     0.25\n2       3  0.5     0.75\n3       4 0.25    "
     " 1.00\n",
     TABLE, "p"},
    {"  result damage    p\n1   miss      2 0.25\n2    hit      3  0.5\n3   crit      4 0.25\n",
     TABLE, NULL},
    {"# hits,Chance (%)\n2,25\n3,50\n4,25\n", PERCENT, NULL},
    {"# damage percent\n2 25\n3 50\n4 25\n", PERCENT, NULL},
    {"name,x,p\n!crit,2,0.25\nmid,3,0.5\nhi,4,0.25\n", TABLE, NULL},
    {"2\t0.25\t(1, 1, 1)\n3\t0.5\t(1, 2, 1)\n4\t0.25\t(2, 2, 1)\n", TABLE, NULL},
    {"[\n\t// pmf\n\t0.25,\n\t0.5,\t# 3\n\t0.25\n]\n", LIST, NULL},
    {"0.25 #float32, 1,000\n0.5 //2\n0.25# 4\n", LIST, NULL},
    {"Sum\tP\n2\t\t0.25\n3\t\t0.5\n4\t\t0.25\n", TABLE, NULL},
    {"2 # 0.25\n3 ## 0.5\n4 # 0.25\n", TABLE, NULL},
    {"miss: 2 -> 0.25\nhit: 3 -> 0.5\ncrit: 4 -> 0.25\n", TABLE, NULL},
    {"Sum of 2 dice 2 3 4\np 0.25 0.5 0.25\n", TABLE, NULL},
    {"  [,1] [,2]\nx    2    3\np 0.25  0.5\n  [,3]\nx    4\np 0.25\n", TABLE, NULL},
    {"      2    3  \\\nq  0.25  0.5\n\n      4\nq  0.25\n", TABLE, NULL},
    {"2,0.25,3 rows omitted\n3,0.5,dmg 1.5\n4,0.25,2+2\n10,000 trials\n", TABLE, NULL},
    {"x,value,err,b\n2,0.25,NaN,<3\n3,0.5,NaN,3-3\n4,0.25,NaN,>3\n", TABLE, NULL},
    {"{\"p\":[0.25,0.5,0.25],\"err\":[null,null,null]}", LIST, NULL},
    {"{\"x\":2,\"p\":0.25}\n{\"x\":3,\"p\":0.5}\n{\"x\":4,\"p\":0.9,\"dbg\":{\"a\":1}}\n",
     "2:0.25 3:0.5 4:0.9", NULL},
    {"structure(c(0.25, 0.5, 0.25), names = c(\"2\", \"3\", \"4\"))", TABLE, NULL},
    {"const P: [f64; 3] = [0.25, 0.5, 0.25], strides=[1];", LIST, NULL},
    {"{\"dice\":[[1,2],[1,2]],\"mode\":{\"x\":3,\"p\":0.5},\"pmf\":[0.25,0.5,0.25]}", LIST, NULL},
    {"P(X=2) = 0.25\nP(X>2) = 0.75\n", "2:0.25 >2:0.75", NULL},
    {"2 3\n1 2\n", "2:1 3:2", NULL},
    {"             q result\nDice sum\n2         0.25   miss\n3          0.5    hit\n4         "
     "0.25   crit\n",
     TABLE, NULL},
    {"  t     q  err\n  2  0.25\n  3   0.5\n  4  0.25\n", TABLE, "q"},
    {"Total 2 3 4\nq 0.25 0.5 0.25\ncdf 0.25 0.75 1\n", TABLE, "q"},
    {" t    q   class\n 2 0.25 1/2 dmg\n 3  0.5    1.5x\n 4 0.25     1+1\n", TABLE, NULL},
    {":(,2,0.25\n!,3,0.5\n:),4,0.25\n", TABLE, NULL},
    {"t,note,q\n2,,3\n3,,4\n", "2:3 3:4", NULL},
    {"       0   1    2\nSum of 2 dice 2 3 4\nq   0.25 0.5 0.25\n", TABLE, NULL},
    {"# converted from percent\n0.25\n0.5\n0.25\n# ...\n", LIST, NULL},
    {"# divide by 1,000 for percent\n2,0.25\n3,0.5 #mode\n4,0.25\n", TABLE, NULL},
    {"# probabilities, not counts\n2,0.25\n3,0.5\n4,0.25\n", TABLE, NULL},
    {"name,x,p\n#1,2,0.25\n,3,0.5\n,4,0.25\n", TABLE, NULL},
    {"name x p\n#1 2 0.25\n2 hits 3 0.5\n2 hits 4 0.25\n", TABLE, NULL},
    {"colour,x,p\n#ff0000,2,0.25\n#00ff00,3,0.5\n#0000ff,4,0.25\n", TABLE, NULL},
    {"| (index) | 0 | 1 |\n| 0 | 2 | 0.25 |\n| 1 | 3 | 0.5 |\n| 2 | 4 | 0.25 |\n", TABLE, NULL},
    {"2 | #  0.25\n3 | ## 0.5\n4 | #  0.25\n", TABLE, NULL},
    {"  x    p  band\n1 2 0.25 (1,3]\n2 3  0.5 (1,3]\n3 4 0.25 [4,5)\n", TABLE, NULL},
    {"bottom 25%,2,0.25\nmiss (low,3,0.5\nhigh,4,0.25\n", TABLE, NULL},
    {"2,0.25,None\n3,0.5,None\n4,0.25,10+\n", TABLE, NULL},
    {"2: 0.25\n* 3: 0.5\n**4**: 0.25\n", TABLE, NULL},
    {"d3 + 1: [0.25, 0.5, 0.25]\n", LIST, NULL},
    {"d5-1 = 2: 0.25\nd5-1 = 3: 0.5\nd5-1 = 4: 0.25\n", TABLE, NULL},
    {"band|x|p|n\nmiss|2|0.25|\nhit|3|0.5|\n|4|0.25|\n", TABLE, NULL},
    {"#ff0000,2,0.25\n#00ff00,3,0.5\n#0000ff,4,0.25\n", TABLE, NULL},
    {"Probability distribution\n2 0.25\n3 0.5\n4 0.25\n", TABLE, NULL},
    {"d4-2 0.25\nd4-3 0.5\nd4-4 0.25\n", TABLE, NULL},
    {"2 ** 0.75\n4 0.25\n", "2:0.75 4:0.25", NULL},
    {"2 0.25\n3 0.5\n4 0.25\n0 rows omitted\n", TABLE, NULL},
    /* A line is a row if it is shaped as the others are, and else a caption. */
    {"x,p\n2,0.25\n3,0.5\n4;0.9\n", "2:0.25 3:0.5 4:0.9", NULL},
    {"a,2,0.25\n#b,3,0.9\nb,3,0.5\nc,4,0.25\n", TABLE, NULL},
    {"2 0.25\n3 0.5\nerror 1e-16\nMost likely: 4 (25%)\n", "2:0.25 3:0.5", NULL},
    {"2 0.25\n3 0.5\n4 0.25\nerror 1e-16\n", TABLE, NULL},
    {"sum 2: 0.25\nsum 3: 0.5\nsum 4: 0.25\nMost likely: 3 (50%)\n", TABLE, NULL},
    {"P(X=2) = 0.25\nP(X=3) = 0.5\nP(X=4) = 0.25\nP(X>2) = 0.75\nP(X>3) = 0.25\n", TABLE, NULL},
    {"a 2 0.25\na 3 0.5\na 4 0.25\ntier 2 5 0.9\n", TABLE " 5:0.9", NULL},
    {"7-9,2,0.25\ntier 2,3,0.5\n#1,4,0.25\n", TABLE, NULL},
    {"#end 3 4\nsum 2: 0.25\nsum 4: 0.25\n", "2:0.25 4:0.25", NULL},
    {"a,2,0.25\nb,3,0.5\nc,4,0.25\n#1,5,0.9\n", TABLE " 5:0.9", NULL},
    {"a 2 0.25\nb 3 0.5\nc 4 0.25\n#end 3 4\n", TABLE, NULL},
    {"a 2 1\na 3 2\na 4 1\ntier 2 5 9\n", "2:1 3:2 4:1 5:9", NULL},
    /* A caption may name an outcome that the table lacks. */
    {"kind,x,p\na,2,0.25\na,3,0.5\nmode 4\n", "2:0.25 3:0.5", NULL},
    {"x 2 3 4\np 0.25 0.5 0.25\nElapsed: 3 s\n", TABLE, NULL},
    {"Binomial(4, 0.3)\n# note\n{\"x\": 2, \"p\": 0.25}\n", "2:0.25", NULL},
    {"n = 2, p = 0.5\n3 0.5\nmode = 4, sd = 0.7\n", "3:0.5", NULL},
    {"binom(4, 0.5)\nx,p\n3,0.25\nfound 2 values in 0.1 s\n", "3:0.25", NULL},
    {"3 dice\n2 => 0.25\n4 => 0.25\n", "2:0.25 4:0.25", NULL},
    {"x,p\n2,0.25\n4,0.25\n3 rows\n", "2:0.25 4:0.25", NULL},
    {"Binomial(4, 0.3)\n{\"x\": 2, \"p\": 0.25}\n{\"x\": 3, \"p\": 0.5}\n", "2:0.25 3:0.5", NULL},
    {"{\"n\": 4, \"sides\": 2}\n{\"x\": 2, \"p\": 0.25}\n{\"x\": 3, \"p\": 0.5}\n", "2:0.25 3:0.5",
     NULL},
    {"x,n,p\n2,1,25%\nTotal,4,100%\n", "2:25 %", "p"},
    {"2 0.25\n3 0.50\nTotal so far: 0.75\n", "2:0.25 3:0.50", NULL},
    /* A title with a word for each column is no header. */
    {"pmf of 2d2:\nsum 2: 0.25\nsum 3: 0.5\nsum 4: 0.25\n", TABLE, NULL},
    {"Roll 2 dice\n2 3 4\n0.25 0.5 0.25\n", TABLE, NULL},
    {"# x p\n2 3 4\n0.25 0.5 0.25\n", TABLE, NULL},
    {"#x,p\n,x,p\n0,2,0.25\n1,3,0.5\n2,4,0.25\n", TABLE, NULL},
    {"0.25 0.5 0.25\nTotal,,1\n", LIST, NULL},
    /* Outcomes that are wrong stay wrong. */
    {"x,p\n0,1\n2,0.25\n", "0:1 2:0.25", NULL},
    {"0 0.25\n1 0.5\n2 0.25\n", "0:0.25 1:0.5 2:0.25", NULL},
    {"{0: 0.25, 1: 0.5, 2: 0.25}", "0:0.25 1:0.5 2:0.25", NULL},
};

static const example refused[] = {
    {"0.25\n...\n0.25\n", "line 2: values are elided", NULL},
    {"[0.25, \xE2\x80\xA6, 0.25]", "line 1: values are elided", NULL},
    {"[ 0.25,\n ... 2 more items ]", "line 2: values are elided", NULL},
    {"[1] 0.25\n [ reached getOption(\"max.print\") -- omitted 2 entries ]",
     "line 2: values are elided", NULL},
    {"0.25 ***** 0.25\n", "line 1: asterisks", NULL},
    {"0.25\n0.5\n*****\n", "line 3: asterisks", NULL},
    {"2 0.25\n3 *****\n4 0.25\n", "line 2: asterisks", NULL},
    {"*****\n0.5\n0.25\n", "line 1: asterisks", NULL},
    {"[1] 0.25 0.5\n[3] 0.25\n[1] 0.5\n", "line 3: ", NULL},
    {"[1] 0.25 0.5\n[4] 0.25\n", "line 2: values are elided", NULL},
    {"{\"x\": {\"0\": 2, \"1\": 3}, \"p\": {\"1\": 0.5, \"0\": 0.25}}", "line 1: ", NULL},
    {"[{\"x\": 2, \"p\": 0.9, \"p\": 0.25}, {\"x\": 3, \"p\": 0.5}]", "2 'p', 3 'p'", NULL},
    {"[0.25,, 0.5, 0.25]", "line 1: a cell is empty", NULL},
    {"1.0e-01 *\n\n2.5 5.0 2.5\n", "line 1: asterisks", NULL},
    {"1.0e-01 *\n\n2.5\n5.0\n2.5\n", "line 1: asterisks", NULL},
    {"2 0.25\n3 2*0.5\n4 0.25\n", "line 2: ", NULL},
    {"Roll 2 0.25\nRoll 3 0.5\nRoll 4 0.25\nRoll 5 error\n", "line 4: ", NULL},
    {"1 low error\n2 low 0.25\n3 mid 0.5\n4 top 0.25\n", "unlike line 1", NULL},
    {"P(2) = 0.9\nwarning: slow\nP(3) = 0.5\nP(4) = 0.25\n", "line 1: this could be a damaged row",
     NULL},
    {"x,p\n2,0.25\n3,0.5\nmax,0.9\n", "line 4: this could be a damaged row", NULL},
    {"2: 0.25\n3: 0.50\nrest: 0.90\n", "line 3: this could be a damaged row", NULL},
    {"Enter dice: 0.25\n0.5\n0.25\n", "line 1: this could be a damaged row", NULL},
    {"name x p\nmiss 2 0.25\nhit 3 0.5\n! 4 0.9\n", "line 4: this could be a damaged row", NULL},
    {"% hit,2,0.9\nhit,3,0.5\nhit,4,0.25\n", "line 1: this could be a damaged row", NULL},
    {"\"2 0.25\"\n\"3 0.5\"\n\"4 0.25\"\n", "the whole line is in quotes", NULL},
    {"tier,x,p\n1,2,0.25\n2,3,0.5\ntotal,4,0.9\n", "line ", NULL},
    {"0.25 2*0.5\n", "line 1: asterisks", NULL},
    {"2 0.25\n3 0.5\n2 0.25\n", "line 3: outcome 2 is also on line 1", NULL},
    {"2 0.25\n3\n4 0.25\n", "line 2: this row has", NULL},
    {"x,p\n2,0.25\n3.5,0.5\n", "line 3: the outcome 3.5", NULL},
    {"2 1 0.25\n3 2 0.5\n4 1 0.25\n", "--column", NULL},
    {"x,p\n2,0.25\n", "--column", "q"},
    {"sum,p\n2,\n3,\n4,\n", "line 2: a cell is empty", NULL},
    {"0,1\n2,0.25\n3,0.5\n4,0.25\n", "line 1: 0 and 1 could be", NULL},
    {"2 3 4 0.25 0.5 0.25\n", "line 1: some of these numbers could be outcomes", NULL},
    {"0.25,,0.25\n", "line 1: a cell is empty", NULL},
    {"0.25 oops\n0.5\n0.25\n", "from line 1", NULL},
    {"2 <0.001\n3 0.5\n4 0.25\n", "line 1: this row has a < or >", NULL},
    {"0.25\nagain\n0.5\n", "line 2: the data from line 1 break off", NULL},
    {"[0.25, 0.5, 0.25]\n[0.25, 0.75, 1.0]\n", "--column", NULL},
    {"[0.25, 0.5, 0.2", "never closed", NULL},
    {"[0,25, 0,05, 0,25]", "line 1: a comma could be", NULL},
    {"2\t1,250\n3\t2,500\n", "line 1: a comma could be", NULL},
    {",p\n7,0.25\n8,0.5\n9,0.25\n", "a row index or the outcomes", NULL},
    {"2 25%\n3 0.5\n", "line 2: this value has no %", NULL},
    {"1/4\n1/0\n", "line 2:", NULL},
    {">3\t0.5\n2\t0.5\n", "must be the last row", NULL},
    {"\xFF\xFE"
     "0",
     "line 1: byte 0xFF is not UTF-8", NULL},
    {"\x93NUMPY\x01", "cut short", NULL},
    {"PK\3\4", ".npz", NULL},
    {"kind,x,p\na,2,\n7,3,0.5\nb,4,0.25\nc,5,0\n", "line 2: a cell is empty", NULL},
    {"kind x p\na 2 oops\nb 3 0.5\nc 4 0.25\n", "line 2: this could be a damaged row", NULL},
    {"2 0.25\nP(X=4) = 1\n", "line 2: this could be a damaged row", NULL},
    {"roll 2 gives 0.9\n4 0.25\n", "line 1: this could be a damaged row", NULL},
    {"Sum 2: 0.25\nSum 3: 0.5\nSum 4: <0.001\n", "line 3: this row has a < or >", NULL},
    {"P(X=2) = 0.25\nP(X=3) = 0.5\nP(X>=4) = 0.9\n", "line 3: this row has a < or >", NULL},
    {"   V1  V2\nx 2.00 3.0\np 0.25 0.5\n   V3\nx 4.0\np 0.9\n", "columns are wrapped", NULL},
    {"name,x,p\n# low,2,0.9\nmid,3,0.5\nhi,4,0.25\n", "line 2: this could be a damaged row", NULL},
    {"x,p\n2,0.25\n3,0.5\n4,- 0.25\n", "line 4: '- 0.25'", NULL},
    {"{\"x\":2,\"p\":0.25 0.9}\n{\"x\":3,\"p\":0.5}\n", "line 1: an item here is unlike", NULL},
    {"{\"x\":2,\"p\":0.25}\n{\"x\":3,\"p\":0.5,\"p\":NaN}\n", "line 2: ", NULL},
    {"{\"2\":{\"p\":0.25},\"3\":{\"p\":0.5},\"4\":{\"p\":\"error\"}}", "'error' is not one real",
     NULL},
    {"[(2,0.25),(3,0.5),(4,0.25),\"error\"]", "an item here is unlike", NULL},
    {"{\"columns\":[\"p\"],\"index\":[2,3,4],\"data\":[[0.25],[0.5]]}", "an item here is unlike",
     NULL},
    {"[0.25, 8: 0.5, 9: 0.25]", "an item here is unlike", NULL},
    {" x  # of ways  result\n 2          1 level 1\n 3          2 level 1\n 4          1 level 2\n",
     "--column", NULL},
    {"x,2,3\np,0.25,0.5,0.25\n", "line 2: this row has 4 cells", NULL},
    {"x,2,3,4\nold,0.25,0.5,0.25\nnew,0.9,0.5\n", "line ", NULL},
    {"2 0.25\nTotal 4 0.9\n", "line 2: this could be a damaged row", NULL},
    {"0.25 2\n0.5 3\nERROR 4\n", "line 3: 'ERROR'", NULL},
    {"1 2 1 ***\n", "line 1: asterisks", NULL},
    {",x,p\n0,2,\n1,3,0.5\n2,4,0.25\n", "line 2: a cell is empty", NULL},
    {"0 2 5\n1 3 2 0.5\n2 4 1 0.25\n", "line 2: this row has 4 cells", "4"},
    {"kind x p\nmiss 2 oops\nhit 3 0.5\nhit 4 0.25\n", "line 2: this could be a damaged row", NULL},
    {"x,p,band\n0,1,6-\n2,0.25,7-9\n3,not found,10+\n", "line 4: this could be a damaged row",
     NULL},
    {"    0\n2.000 0.25\n3.000 0.5\n", "line 2: this row has 2 cells", NULL},
    {"[1,2,1]/5", "a number stands outside the brackets", NULL},
    {"[1,9]\n[1,2,1]\n", "--table", NULL},
    {"  kind x p\n0 a 2 0.25\n1 b 3 0.5\n2 c d 4 oops\n", "line 4: ", NULL},
    {"{\"rows\": [[2, 0.25], [3, 0.5]], \"last\": [4, 1]}", "line 1: this could be a damaged row",
     NULL},
    {"{\"rows\": [{\"t\": 2, \"v\": 0.25}, {\"t\": 3, \"v\": 0.5}], \"last\": {\"v\": 1, \"t\": "
     "4}}",
     "line 1: ", NULL},
    {"$`2`\n[1] \"oops\"\n\n$`3`\n[1] 0.5\n\n$`4`\n[1] 0.25\n", "line 2: 'oops'", NULL},
    {"weak-hit 2 oops\nhit 3 0.5\ncrit 4 0.25\n", "line 1: this could be a damaged row", NULL},
    {"kind x p\nhit 2 0.25\nhit 3 0.5\nhit 4 -\n", "line 4: ", NULL},
    {"2,3,4,5\n-,0.5,0.25,0\n", "line ", NULL},
    {"x 2 3 4 5\np oops 0.5 0.25 0\n", "line ", NULL},
    {"1/2 damage 2 0.25\nx2 3 0.5\nx2 4 0.25\n", "'1/2' could be a value or part of a label", NULL},
    {"2: error\n# note\n3: 0.5\n4: 0.25\n", "line 1: 'error'", NULL},
    {"2 0.25 tier 1\n3 0.5 tier 1\n4 oops tier 2\n", "'0.25' could be a value", NULL},
    {"10+ hit 2 \"oops\"\n7-9 partial 3 0.5\n6- miss 4 0.25\n", "line 1: ", NULL},
    {"- 2 oops\n- 3 0.5\nx 4 0.25\n", "unlike line 1", NULL},
    {"min 2 0.25\nmid 3 0.5\nmax 4\n", "line 3: ", NULL},
    {"kind x p\n#1 2 0.25\n#1 3\n#2 4 0.25\n", "line 3: ", NULL},
    {"[(2, ), (3, 0.5)]", "line 1: ", NULL},
    {"x p\n0\n1 0.5\n2 0.25\n", "line 3: this row has", NULL},
    {"2: error\n3: 0.5\n4: 0.25\n", "line 1: 'error'", NULL},
    {"sum=2 p=0.25\nsum=3 p=0.5\nsum=4 p=\n", "line 3: ", NULL},
    {"{2: 0.25, 3: 0.5}\nrest: {4: 0.9}\n", "line 2: ", NULL},
    {"x,p,count\n2,0.25,1\n3,oops,2\n4,0.25,1\n", "--column", NULL},
    {"x,p\n2,0.25\n3,0.5\nfour,0.9\n", "line 4: 'four'", NULL},
    {"2 0.25\n3 0.5\nfour 0.9\n", "line 3: ", NULL},
    {"0.25\n0.5\n0.25\n\nroll=2 p=0.9\nroll=3 p=0.1\n", "line 5: the data from line 1 break off",
     NULL},
    {"{\"1\": 0.5, \"2\": 0.5}\n\nx,p\n2,0.25\n3,0.5\n4,0.25\n", "--table", NULL},
    {"x,p\n2,0.25\n3,0.5\n4,0.25\n\nb\nRoll 2 25\nRoll 3 50\nRoll 4 99\n", "--table", NULL},
    {"x,n\n2,1\n3,2\n4,1\n\nother: c(0, 1, 9, 1)\n", "--table", NULL},
    {"pmf = [0.5, 0.5]\n\n{2: 0.25, 3: 0.5, 4: 0.25}\n", "--table", NULL},
    {"0 0\n1 0\n2 0.25\n3 0.5\nfour 0.9\n", "line 5: ", NULL},
    {"k=2, w=1\nk=4, w=9\nk=6, w=2\nk=8, w=1\n\n2\t1\n3\t2\n4\t1\n5\t0\n6\t0\n", "--table", NULL},
    {"[1] 0.25 0.5 0.25\n[1] 1\n", "line 2: ", NULL},
    {"2: 0.25\n3: 0.5\n4: 0.25\n5: error\n", "line 4: 'error'", NULL},
    {"a 2 0.25\nb 3 0.5\n#c 4 0.9\n", "line 3: this could be a damaged row", NULL},
    {"    X1  X2\n1 0.25 0.5\n    X3\n1 0.25\n", "line 3: the frame's columns are wrapped", NULL},
    {"x,p\n2,0.25\nb\nx,p\n3,0.5\n", "--table", NULL},
    {"{\"p\": [0.25, 0.5, 0.25], \"rest\": [0.9]}", "--table", NULL},
    {"  x p\n1 2 0.25\n2 3 0.5\n# \xE2\x84\xB9 1 more row\n", "line 4: values are elided", NULL},
    {"\xCE\xA3,a\xE2\x80\xAE,b\n2,1,1\n3,2,2\n", "(1 '\xCE\xA3', 2 'a?', 3 'b')", NULL},
};

static const nd_read_hints hints_2d2 = {.lowest = 2, .highest = 4, .outcome_count = 3};

static void write_values(FILE *out, const nd_reading *got)
{
    for (size_t i = 0; i < got->count; i++) {
        const nd_read_value *value = got->values + i;
        fprintf(out, "%s%s", i ? " " : "", got->has_remainder && i + 1 == got->count ? ">" : "");
        if (got->has_outcomes)
            fprintf(out, "%lld:", (long long)value->outcome);
        if (value->form != ND_VALUE_BINARY)
            fputs(value->text, out);
        else
            fprintf(out, "%g", value->binary);
    }
    fprintf(out, "%s%s%s", got->marked_percent ? " %" : "", got->marked_counts ? " counts" : "",
            got->marked_binary32 ? " binary32" : "");
}

/* The values as text, or the refusal. */
static bool summarise(char text[512], const char *file, size_t length, const char *column)
{
    nd_read_hints hints = hints_2d2;
    hints.column = column;
    nd_reading got;
    ndice_ctx *ctx = ndice_ctx_new();
    const ndice_status status = nd_read_values(&got, file, length, &hints, ctx);
    bool read = status == NDICE_OK;
    text[0] = 0;
    FILE *out = fmemopen(text, 512, "w");
    if (read)
        write_values(out, &got);
    else
        fprintf(out, "%s%s", status == NDICE_ERROR_LIMIT ? "limit: " : "", ndice_ctx_error(ctx));
    ck_assert_int_eq(fclose(out), 0);
    nd_reading_release(&got);
    ndice_ctx_free(ctx);
    return read;
}

START_TEST(reads)
{
    const example *e = readable + _i;
    char text[512];
    summarise(text, e->file, strlen(e->file), e->column);
    ck_assert_msg(!strcmp(text, e->expected), "%s\ngave %s", e->file, text);
}
END_TEST

START_TEST(refuses)
{
    const example *e = refused + _i;
    char text[512];
    bool read = summarise(text, e->file, strlen(e->file), e->column);
    ck_assert_msg(!read && strstr(text, e->expected), "%s\ngave %s", e->file, text);
}
END_TEST

static const char *const second_tables[] = {
    "x p\n1 0.2\n2 0.2\n3 0.2\n4 0.2\n5 0.2\nb\nx p\n2 0.25\n3 0.5\n4 0.25\n",
    "\"a\",1.5,0.5,1,2\n#,p\n1,0.5\n2,0.5\n\n\"b\",3,0.7,2,4\n#,p\n2,0.25\n3,0.5\n4,0.25\n",
    "x,p\n1,0.5\n2,0.5\nx,p\n2,0.25\n3,0.5\n4,0.25\n",
    "\"2.5\",0.5,0.5,0,1\n#,p\n0,0.5\n1,0.5\n\"5\",3,0.7,2,4\n#,p\n2,0.25\n3,0.5\n4,0.25\n",
    "a,1.5,0.5,1,2\n#,p\n1,0.5\n2,0.5\n\nb,3,0.7,2,4\n#,p\n2,0.25\n3,0.5\n4,0.25\n",
    "a: [0.25, 0.9, 0.25]\nb: {2: 0.25, 3: 0.5, 4: 0.25}\n",
    "1 0.5\n2 0.5\n\n2 0.25\n3 0.5\n4 0.25\n\n1 1\n",
    "{\"a\": {\"1\": 0.5, \"2\": 0.5}, \"b\": {\"2\": 0.25, \"3\": 0.5, \"4\": 0.25}}",
    "[0.5, 0.5]\n{2: 0.25, 3: 0.5, 4: 0.25}\n",
    "x,p\n1,0.5\n2,0.5\n\nx;p\n2;0,25\n3;0,5\n4;0,25\n",
    "1\t0.5\n2\t0.5\n\n| x | p |\n|---|---|\n| 2 | 0.25 |\n| 3 | 0.5 |\n| 4 | 0.25 |\n",
    "x,p\n1,0.5\n2,0.5\n\n{\"2\": 0.25, \"3\": 0.5, \"4\": 0.25}\n",
    "[[[1, 0.5], [2, 0.5]], [[2, 0.25], [3, 0.5], [4, 0.25]]]",
    "{\"t\": [1, 2, 3, 4], \"q\": [0.25, 0.25, 0.25, 0.25]}\n\nx,p\n2,0.25\n3,0.5\n4,0.25\n",
    "[[1, 0.5, \"a\"], [2, 0.5, \"b\"]]\n\nx,p\n2,0.25\n3,0.5\n4,0.25\n",
    "x,p\n1,0.5\n2,0.5\n\n{'t': {0: 2, 1: 3, 2: 4}, 'q': {0: 0.25, 1: 0.5, 2: 0.25}}\n",
    "array([0.5, 0.5], dtype=float32)\n{2: 0.25, 3: 0.5, 4: 0.25}\n",
    "1 0.5\n2 0.5\ndtype: float32\n2 0.25\n3 0.5\n4 0.25\ndtype: float64\n",
    "dice: 2\nsides: 2\n\nx,p\n1,0.5\n2,0.5\n\nx,p\n2,0.25\n3,0.5\n4,0.25\n",
    "(1, 0.5)\n(2, 0.5)\n\nSecond\n(2, 0.25)\n(3, 0.5)\n(4, 0.25)\n",
    "1,0.5,\"a\nb\"\n3,0.5,c\n\n2,0.25,a\n3,0.5,b\n4,0.25,c\n",
};

static void assert_table(const char *file, nd_read_hints hints)
{
    char text[512] = "";
    nd_reading got;
    hints.lowest = 2;
    hints.highest = 4;
    hints.outcome_count = 3;
    ASSERT_OK(nd_read_values(&got, file, strlen(file), &hints, NULL));
    FILE *out = fmemopen(text, sizeof text, "w");
    write_values(out, &got);
    ck_assert_int_eq(fclose(out), 0);
    ck_assert_str_eq(text, TABLE);
    nd_reading_release(&got);
}

START_TEST(picks_a_table)
{
    const char *file = second_tables[_i];
    char text[512];
    nd_reading got;
    assert_table(file, (nd_read_hints){.table = 2});
    ck_assert_msg(!summarise(text, file, strlen(file), NULL), "%s", text);
    ck_assert_int_eq(nd_read_values(&got, file, strlen(file), &(nd_read_hints){.table = 4}, NULL),
                     NDICE_ERROR_INPUT);
    nd_reading_release(&got);
}
END_TEST

static const char *const doubtful_tables[] = {
    "sum 2: 0.25\n\nSecond\n[0.25, 0.5, 0.25]\n",
    "[[2, 0.25], [3, 0.5], [4]]\n\nx;p\n2;0.25\n3;0.5\n4;0.25\n",
    "    X1  X2\n1 0.25 0.5\n    X3\n1 0.25\n",
};

START_TEST(refuses_doubtful_tables)
{
    const char *file = doubtful_tables[_i / 2];
    nd_read_hints hints = hints_2d2;
    hints.table = 1 + (size_t)_i % 2;
    nd_reading got;
    ck_assert_int_eq(nd_read_values(&got, file, strlen(file), &hints, NULL), NDICE_ERROR_INPUT);
    nd_reading_release(&got);
}
END_TEST

/* With a number of values, the file is read. */
static const struct {
    const char *file;
    size_t count;
} endless_lists[] = {
    {"0.5\n0\n0.25\noops\n", 0},
    {"0.5\n0\n0.25\n-\n", 0},
    {"0.5 0 0.25 oops\n", 0},
    {"0.5, 0, 0.25, oops\n", 0},
    {"0.5\n0\n0.25\nDone.\n", 3},
    {"0.5\n0\n0.25\n\nbye\n", 3},
    {"0.5\n0\n0.25\nthe rest is small\n", 3},
    {"Trials: 1000000\nSum 1: 0.5\nSum 3: 0.25\n", 2},
    {"damage 1 3 5\nvalue 0.5 0.25 0.125\n", 3},
    {"1 0.5\n2 0\n3 0.25\nerror 1e-16\n", 3},
    {"1 0.5 3 0.25 5 0.125\n", 3},
    {"1 0.50\n3 0.25\nCoverage: 0.75\n", 2},
    {"1 0.50\n3 0.25\nrest: 0.90\n", 0},
    {"a 1 0.5\na 2 0\n#b 3 0.9\n", 0},
};

START_TEST(an_endless_list_cannot_end_in_a_word)
{
    const char *file = endless_lists[_i].file;
    const nd_read_hints hints = {.lowest = 1, .highest = INT64_MAX, .outcome_count = UINT64_MAX};
    nd_reading got;
    const ndice_status status = nd_read_values(&got, file, strlen(file), &hints, NULL);
    ck_assert_int_eq(status, endless_lists[_i].count ? NDICE_OK : NDICE_ERROR_INPUT);
    ck_assert(status != NDICE_OK || got.count == endless_lists[_i].count);
    nd_reading_release(&got);
}
END_TEST

/* With half the outcomes, there are as many numbers as in a whole list. */
START_TEST(a_partial_wide_table_is_no_list)
{
    static const char file[] = "1,3,6\n0.1,0.2,0.3\n";
    const nd_read_hints hints = {.lowest = 1, .highest = 6, .outcome_count = 6, .partial = true};
    nd_reading got;
    ASSERT_OK(nd_read_values(&got, file, strlen(file), &hints, NULL));
    ck_assert(got.has_outcomes && got.count == 3 && got.values[2].outcome == 6);
    nd_reading_release(&got);
}
END_TEST

START_TEST(partial_excuses_no_row_in_other_words)
{
    static const char file[] = "Sum 2: 0.25\nSum 3: 0.50\nFAILED sum 4: got 0.90, want 0.25\n";
    nd_read_hints hints = hints_2d2;
    hints.partial = true;
    nd_reading got;
    ck_assert_int_eq(nd_read_values(&got, file, strlen(file), &hints, NULL), NDICE_ERROR_INPUT);
    nd_reading_release(&got);
}
END_TEST

START_TEST(a_later_table_cannot_lose_its_first_row)
{
    static const char file[] = "P(X=2) = 0.25\nP(X=3) = 0.5\nP(X=4) = 0.25\n\nSecond\n"
                               "Chance of 2 is 12\nChance of 3 is 0.5\n";
    nd_read_hints hints = hints_2d2;
    hints.table = 2;
    nd_reading got;
    ASSERT_OK(nd_read_values(&got, file, strlen(file), &hints, NULL));
    ck_assert_uint_eq(got.count, 2);
    ck_assert_str_eq(got.values[0].text, "12");
    nd_reading_release(&got);
}
END_TEST

START_TEST(picks_the_outcomes)
{
    static const char file[] = "x,t,p\n7,2,0.25\n8,3,0.5\n9,4,0.25\n";
    assert_table(file, (nd_read_hints){.argument = "t", .column = "p"});
    assert_table(file, (nd_read_hints){.argument = "2", .column = "3"});
}
END_TEST

START_TEST(a_scalar_holds_only_in_its_own_object)
{
    static const char file[] =
        "[{\"n\": 6, \"cases\": [{\"x\": 1, \"value\": 0.5}, {\"x\": 2, \"value\": 0.5}]},"
        "{\"n\": 7, \"cases\": [{\"x\": 1, \"value\": 0.5}, {\"x\": 2, \"value\": 0.5}]}]";
    nd_case_table table;
    ASSERT_OK(nd_read_cases(&table, file, strlen(file), &(nd_read_hints){.table = 2}, NULL));
    ck_assert_str_eq(table.names[2], "");
    ck_assert_str_eq(table.names[3], "n");
    ck_assert_str_eq(table.cells[3].text, "7");
    nd_case_table_release(&table);
}
END_TEST

START_TEST(a_scalar_holds_for_every_case)
{
    static const char file[] =
        "{\"of\": {\"n\": 7, \"m\": 1}, \"at\": [1, 2], \"value\": [0.5, 0.25]}";
    nd_case_table table;
    ASSERT_OK(nd_read_cases(&table, file, strlen(file), &(nd_read_hints){.argument = "at"}, NULL));
    ck_assert(table.row_count == 2 && table.argument_column == 0 && table.value_column == 1);
    ck_assert_str_eq(table.names[2], "n");
    ck_assert_str_eq(table.cells[6].text, "7");
    nd_case_table_release(&table);
}
END_TEST

START_TEST(reads_npy_integers)
{
    static const char file[] = "\x93NUMPY\x02\0\x39\0\0\0"
                               "{'descr': '>i2', 'fortran_order': False, 'shape': (2,2)}\n"
                               "\0\3\1\0\xFF\xFE\0\7";
    char text[512];
    summarise(text, file, sizeof file - 1, NULL);
    ck_assert_str_eq(text, "-2:7 3:256 counts");
    ck_assert(!summarise(text, file, sizeof file - 2, NULL));
}
END_TEST

START_TEST(reads_a_wide_npy_array)
{
    static const char file[] = "\x93NUMPY\x02\0\x39\0\0\0"
                               "{'descr': '|u1', 'fortran_order': False, 'shape': (2,3)}\n"
                               "\2\3\4\1\2\1";
    char text[512];
    summarise(text, file, sizeof file - 1, NULL);
    ck_assert_str_eq(text, "2:1 3:2 4:1 counts");
}
END_TEST

static const example bad_npy_headers[] = {
    {"{'descr': '<f2', 'fortran_order': False, 'shape': (0,)}", "dtype '<f2'", NULL},
    {"{'descr': [('p', '<f8')], 'fortran_order': False, 'shape': (0,)}", "structured", NULL},
    {"{'descr': '<c16', 'fortran_order': False, 'shape': (0,)}", "dtype '<c16'", NULL},
    {"{'descr': '<f8', 'fortran_order': False, 'shape': (0, 2, 2)}", "two dimensions", NULL},
};

START_TEST(refuses_npy_headers)
{
    const example *e = bad_npy_headers + _i;
    char text[512], file[128];
    int length =
        snprintf(file, sizeof file, "\x93NUMPY\x01%c%c%c%s", 0, (int)strlen(e->file), 0, e->file);
    ck_assert(!summarise(text, file, (size_t)length, NULL));
    ck_assert_msg(strstr(text, e->expected), "%s", text);
    ck_assert(!summarise(text, file, (size_t)length - 1, NULL));
    ck_assert_msg(strstr(text, "header is cut short"), "%s", text);
}
END_TEST

START_TEST(refuses_past_limits)
{
    size_t length = ((size_t)1 << 22) + 1;
    char text[512], *file = calloc(length + 1, 1);
    summarise(text, memset(file, '7', length), length, NULL);
    ck_assert_ptr_nonnull(strstr(text, "limit: line 1: a number's length"));
    summarise(text, memset(file, '[', 65), length, NULL);
    ck_assert_ptr_nonnull(strstr(text, "limit: line 1: the depth of brackets"));
    summarise(text, "1e-10000001", 11, NULL);
    ck_assert_ptr_nonnull(strstr(text, "limit: line 1: a number's exponent"));
    free(file);
}
END_TEST

START_TEST(measures_printed_precision)
{
    static const char file[] = "1.5e-7 0.012500 0x1.0000001p-40";
    nd_reading got;
    ndice_ctx *ctx = ndice_ctx_new();
    ck_assert(nd_read_values(&got, file, sizeof file - 1, &hints_2d2, ctx) == NDICE_OK);
    const nd_convention how = nd_convention_of(&got, &(ndice_verifier){0}, true);
    ck_assert_int_eq(how.shown_places, 8);
    ck_assert_uint_eq(how.shown_digits, 5);
    ck_assert(how.largest > 0);
    nd_reading_release(&got);
    ndice_ctx_free(ctx);
}
END_TEST

static const char *const fixtures[] = {
    "Binomial cases\nname,x,value\nfirst,2,0.25\n\n# next\nsecond,3,0.125\n",
    "name x value\nfirst 2 0.25\nsecond 3 0.125\nAll 2 cases written\n",
    "# name x value\nfirst 2 0.25\nsecond 3 0.125\n",
    "name x value\na 2 0.25\nb 3 0.125\nTotal 2 cases\n",
    "name;x;value\r\na;2;0,25\r\nb;3;0,125\r\n",
    "[{\"name\": \"a\", \"x\": 2, \"value\": 0.25}, {\"value\": 0.125, \"name\": \"b\", \"x\": 3}]",
};

START_TEST(reads_cases)
{
    nd_case_table table;
    ndice_ctx *ctx = ndice_ctx_new();
    ck_assert_msg(nd_read_cases(&table, fixtures[_i], strlen(fixtures[_i]), &hints_2d2, ctx) ==
                      NDICE_OK,
                  "%s", ndice_ctx_error(ctx));
    ck_assert_uint_eq(table.column_count, 3);
    ck_assert_uint_eq(table.row_count, 2);
    ck_assert_str_eq(table.names[2], "value");
    ck_assert_ptr_null(table.cells[3].text);
    ck_assert_str_eq(table.cells[4].text, "3");
    ck_assert_str_eq(table.cells[5].text, "0.125");
    nd_case_table_release(&table);
    ndice_ctx_free(ctx);
}
END_TEST

static const char *const damaged_fixtures[] = {
    "name x value\na 2 0.25\nb 3 0.5\nmax 4 error\n",
    "name,x,value\nmin,2,0.25\nmin,4,error\n",
    "x value\n2 0.25\n3 0.5\n4 domain error\n",
};

START_TEST(a_fixture_cannot_lose_its_last_case)
{
    const char *file = damaged_fixtures[_i];
    nd_case_table table;
    ck_assert_int_eq(nd_read_cases(&table, file, strlen(file), &hints_2d2, NULL),
                     NDICE_ERROR_INPUT);
    nd_case_table_release(&table);
}
END_TEST

START_TEST(a_value_is_no_part_of_the_label_beside_it)
{
    static const char file[] = "n x value name\n1 4 0.16666666666666666 hit\n";
    nd_case_table table;
    ASSERT_OK(nd_read_cases(&table, file, strlen(file), &hints_2d2, NULL));
    ck_assert_str_eq(table.cells[table.value_column].text, "0.16666666666666666");
    nd_case_table_release(&table);
}
END_TEST

START_TEST(an_upper_tail_may_start_at_0)
{
    static const char file[] = "0 1\n2 0.75\n3 0.25\n";
    nd_read_hints hints = hints_2d2;
    hints.starts_at_one = true;
    nd_reading got;
    ASSERT_OK(nd_read_values(&got, file, strlen(file), &hints, NULL));
    ck_assert(got.has_outcomes && got.count == 3 && got.values[0].outcome == 0);
    nd_reading_release(&got);
}
END_TEST

static void check_damaged(const char *file, size_t length)
{
    nd_reading got;
    ndice_ctx *ctx = ndice_ctx_new();
    mpq_t number;
    mpq_init(number);
    bool read = nd_read_values(&got, file, length, &hints_2d2, ctx) == NDICE_OK;
    ck_assert(read || ndice_ctx_error(ctx)[0]);
    for (size_t i = 0; read && i < got.count; i++)
        if (got.values[i].form != ND_VALUE_BINARY && !strpbrk(got.values[i].text, "ep"))
            ck_assert_msg(ndice_number_parse(number, got.values[i].text, NULL) == NDICE_OK, "%s",
                          file);
    mpq_clear(number);
    nd_reading_release(&got);
    nd_case_table table;
    ck_assert(nd_read_cases(&table, file, length, &hints_2d2, ctx) == NDICE_OK ||
              ndice_ctx_error(ctx)[0]);
    nd_case_table_release(&table);
    ndice_ctx_free(ctx);
}

START_TEST(damaged_files_give_numbers_or_a_reason)
{
    static const char marks[] = "[](){},;:=\"'\n\t .-/%#>01ex";
    for (int trial = trials(20000); trial > 0; trial--) {
        char *file = strdup(readable[random_between(1, COUNT(readable) - 1)].file);
        int64_t length = (int64_t)strlen(file);
        for (int64_t edits = random_between(1, 4); edits > 0; edits--)
            file[random_between(0, length - 1)] = marks[random_between(0, COUNT(marks) - 1)];
        check_damaged(file, strlen(file));
        free(file);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads, 0, COUNT(readable));
    tcase_add_loop_test(tests, refuses, 0, COUNT(refused));
    tcase_add_loop_test(tests, picks_a_table, 0, COUNT(second_tables));
    tcase_add_loop_test(tests, refuses_doubtful_tables, 0, 2 * COUNT(doubtful_tables));
    tcase_add_loop_test(tests, an_endless_list_cannot_end_in_a_word, 0, COUNT(endless_lists));
    tcase_add_test(tests, a_partial_wide_table_is_no_list);
    tcase_add_test(tests, partial_excuses_no_row_in_other_words);
    tcase_add_test(tests, a_later_table_cannot_lose_its_first_row);
    tcase_add_test(tests, picks_the_outcomes);
    tcase_add_test(tests, a_scalar_holds_for_every_case);
    tcase_add_test(tests, a_scalar_holds_only_in_its_own_object);
    tcase_add_test(tests, reads_npy_integers);
    tcase_add_test(tests, reads_a_wide_npy_array);
    tcase_add_loop_test(tests, refuses_npy_headers, 0, COUNT(bad_npy_headers));
    tcase_add_test(tests, refuses_past_limits);
    tcase_add_test(tests, measures_printed_precision);
    tcase_add_loop_test(tests, reads_cases, 0, COUNT(fixtures));
    tcase_add_loop_test(tests, a_fixture_cannot_lose_its_last_case, 0, COUNT(damaged_fixtures));
    tcase_add_test(tests, a_value_is_no_part_of_the_label_beside_it);
    tcase_add_test(tests, an_upper_tail_may_start_at_0);
    tcase_add_test(tests, damaged_files_give_numbers_or_a_reason);
}
