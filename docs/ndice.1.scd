ndice(1)

# NAME

ndice - exact distributions of dice

# SYNOPSIS

*ndice* [_OPTION_]... _EXPR_++
*ndice stats* [_OPTION_]... _EXPR_++
*ndice verify* [_OPTION_]... _EXPR_ [_FILE_]++
*ndice verify* [_OPTION_]... *--sweep* _LIST_ _EXPR_ *--* _CMD_...

# DESCRIPTION

*ndice* prints a row for each outcome of the roll _EXPR_, or the chance of one
event. Counts and fractions are exact, and every other figure is rounded once
from the exact value. Some rolls of endless dice, such as *d6!-d6!*, have only
rounded chances, which come from proved bounds.

*ndice stats* prints statistics of the roll: a name, an exact value and a
decimal. The exact value is - if it is irrational, unbounded, undefined or not
known. If bounds cannot settle a rounded figure, the exit status is 3.

*ndice verify* judges another program's numbers. _FILE_, or standard input, is a
list, a table or a .npy array, with or without outcomes.

Options go on either side of _EXPR_, and must be spelled in full. A value
follows as the next word, or after an equals sign.

# NOTATION

Each die in _EXPR_ is rolled on its own. A bare number _n_ means _n_ six-sided
dice. *@*_FILE_ reads the expression from a file, and *@-* from standard input.

*3d6*, *d%*, *4dF*
	Three six-sided dice; a d100; four Fudge dice.

*d{1,2,2,3}*, *d{0:0.7,1:0.3}*, *binom(20,1/3)*
	A die with these faces; one with weights; successes in 20 trials.

*2d6ro<=2*, *2d6rr1*
	Reroll a match once; reroll until there is no match.

*3d6!*, *3d6!!*
	Explode on the highest face, into extra dice or into the same die.

*4d6kh3*, *2d20kl*, *5d6dh1dl2*
	Keep or drop the highest or the lowest.

*10d10cs>=8*
	Count the dice that match.

*(d4)d6*, *[2d6,d8]kh2*, *pool(6,4d6kh3)*
	A rolled number of dice; a mixed pool; a pool of whole rolls.

*draw(5,d{1..13:4})*, *hypergeom(24,10,12)*, *nbinom(3,1/2)*
	Cards without replacement; marked items drawn; failures before a success.

*let(p=4d6, p[1]+p cs6)*
	Name a roll, and look at its highest die and its sixes.

*while(x=3, x>0 and x<9, x+d{-1,1}, x)*, *steps(hp=30, hp>0, hp-d8)*
	The end of repeated play; how long it takes.

Rolls combine with +, -, \*, //, %, comparisons, *not*, *and* and *or*, and with
the functions *max*, *min*, *abs*, *sum*, *if*, *given*, *explode*,
*largest_set* and *longest_straight*. *(A,B)* gives several results.

# OPTIONS OF EVERY COMMAND

*-o*, *--output* _FILE_
	Write to _FILE_, which is replaced only once the output is complete.
	Devices and named pipes are written directly.

*--format* _NAME_
	*table* (the default on a terminal), *tsv* (the default elsewhere), *csv*
	or *json*. *ndice* itself also has *list* and *svg*, a chart. *ndice verify*
	has only *text*, its default, and *json*.

*--method* _NAME_
	*auto* (the default), *enumerate*, *convolve*, *recurrence*, *closed-form*,
	or *enclose*, which gives only rounded columns.

*--check*
	Confirm the counts by an independent route.

*--threads* _N_
	Use at most _N_ threads. The default is the processors available.

*--max-memory* _SIZE_
	Refuse a job estimated to need more than _SIZE_, such as 500M or 2GiB. The
	default is three quarters of what is available.

*--force*
	Allow more than four hours of estimated work.

*-h*, *--help*
	Print the options of the command.

*--version*
	Print the version.

# OPTIONS OF TABLES AND STATISTICS

*--vs* _EXPR_
	Put another expression beside the first. May repeat.

*--sweep* _LIST_
	Answer for each n of _LIST_, such as 1..10 or 10,100,1000, with n as the
	first column. It replaces {n} in every expression and bound, and such a
	bound may be any expression without dice. As *svg*, an event or a statistic
	is a line against n.

*--digits* _N_
	Decimal places, or significant digits of *sci* and *log*. The default is 5.

*--round* _RULE_
	*even* (the default), *half-up*, *down* or *up*.

*--header*
	Begin *tsv* with the names of the columns.

# OPTIONS OF TABLES

*--quantity* _NAME_
	What the row for x gives: *pmf* (X = x, the default), *cdf* (X <= x), *sf*
	(X > x) or *at-least* (X >= x).

*--from* _A_, *--to* _B_
	Only the rows from outcome _A_, or up to outcome _B_.

*--at* _S_, *--at-least* _A_, *--at-most* _B_
	One event in place of the table. The last two combine into an interval.

*--shard* _I_/_N_
	Only piece _I_ of _N_. In order, the pieces are the whole output.

*--show* _COLUMNS_
	Any of *count*, *total*, *fraction*, *decimal*, *percent*, *sci*, *log*,
	*double*, *float* and *hex*, separated by commas. The default is
	*fraction,decimal*.

*--mod* _M_
	The same rows with *count*, which becomes the default column, and *total*
	modulo _M_, for 2 <= _M_ < 2^63. No other column may be shown.

*--estimate*
	Print the method and the cost in place of the answer.

# OPTIONS OF STATISTICS

*--show* _NAMES_
	Any of *min*, *max*, *mean*, *variance*, *sd*, *skewness*, *kurtosis* (the
	excess), *median* and *mode*, separated by commas. The default is all.

*--quantile* _Q_, *--upper-quantile* _Q_
	The least x with P(X <= x) >= _Q_, or with P(X > x) <= _Q_. _Q_ is read
	exactly, as in 0.99, 1/3 or 1e-20. Each may repeat.

# OPTIONS OF VERIFY

*--quantity* _NAME_
	As for a table. With *--cases* there are also *quantile* and *upper-quantile*.

*--as* _NAME_
	What the values are: *probability*, *percent*, *log* or *count*. To judge a
	sampler, *samples* for rolled outcomes, or *histogram* for how often each
	occurred.

*--false-alarm* _P_
	The greatest chance that a right sampler fails. The default is 1e-6.

*--type* _NAME_
	*binary64* or *binary32*. The default is the file's, or else *binary64*.

*--digits* _N_
	The values were printed to _N_ places.

*--no-slack*
	Take the printed values as exact.

*--column* _NAME_|_K_
	The column of the values, by name or counting from 1.

*--argument* _NAME_|_K_
	The column of the outcomes or, with *--cases*, of x.

*--table* _K_
	Which of several tables in the file, counting from 1.

*--partial*
	The file may list only some outcomes.

*--cases*
	_FILE_ is a fixture with the columns x and value. {_NAME_} in _EXPR_ stands
	for each row's number in the column _NAME_.

*--sweep* _LIST_
	Run _CMD_ for each n of _LIST_, with n for {n} in _EXPR_ and _CMD_.
	Stop at the first that is wrong.

*--timeout* _SECONDS_
	The time allowed to each run of _CMD_. The default is 60.

By default a value passes within a relative error of 1e-9 (1e-4 for binary32)
plus the rounding of its printing, and counts and fractions must be equal. These
options replace that rule. With several, meeting one is enough.

*--rel* _X_, *--abs* _X_
	A relative, or an absolute, error of at most _X_.

*--ulp* _N_
	An error of at most _N_ units in the last place.

*--correctly-rounded*
	The float nearest to the exact value.

# ENVIRONMENT

*COLUMNS*
	The width of the *table* format, in place of the terminal's.

*NDICE_KERNEL*
	*avx2* or *portable* picks narrower vector code than the processor has, to
	time or test it. The answers are the same.

*NO_COLOR*
	Turns colour off.

# EXIT STATUS

*0*
	Success.

*1*
	*--check* or *ndice verify* found a wrong value.

*2*
	A bad expression or option, or a file that cannot be read.

*3*
	Past a limit, or out of memory.

*4*
	The output could not be written.

# EXAMPLES

The chance of 12 or more, and one too small for a double:

```
$ ndice 3d6 --at-least 12 --show fraction
3/8
$ ndice 1000d6 --at 1000 --show sci
7.0591e-779
```

The ways to roll each sum of two dice:

```
$ ndice 2d6 --show count --format list
[1,2,3,4,5,6,5,4,3,2,1]
```

The mean of the best three of four dice:

```
$ ndice stats 4d6kh3 --show mean | cut -f 2
15869/1296
```

Judging a list of chances:

```
$ echo '[0.25, 0.5, 0.25]' | ndice verify 2d2 -o report; echo $?
0
```

# SEE ALSO

The manual in the _docs_ folder of the source, and _ndice.h_ for the C library.
