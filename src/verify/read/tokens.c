/* The tokeniser. A string, a quoted field and a comment are each one token, and so is a number in
 * quotes or in a constructor, such as np.float64(0.5) or Fraction(1, 2). */
#include "verify/read/token.h"

#include <stdlib.h>

enum {
    LONGEST_LABEL = 200 /* bytes searched for the end of a bracket */
};

static bool is_word_part(char c)
{
    return nd_is_letter(c) || nd_is_digit(c);
}

static const char *skip_spaces(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

static void take(nd_tokeniser *s, nd_token *t, nd_token_kind kind, const char *end)
{
    t->kind = kind & 7;
    t->text = s->at;
    t->length = (uint32_t)(end - s->at);
    s->at = end;
}

static void take_lines(nd_tokeniser *s, nd_token *t, nd_token_kind kind, const char *end)
{
    for (const char *at = s->at; at < end; at++)
        s->line += *at == '\n';
    take(s, t, kind, end);
}

/* The quote that closes a string with backslash escapes, or NULL. */
static const char *end_of_string(const char *open)
{
    const char *at = open + 1;
    for (; *at && *at != '\n' && *at != *open; at++)
        at += *at == '\\' && at[1] && at[1] != '\n';
    return *at == *open && !is_word_part(at[1]) ? at : NULL;
}

/* The quote that closes a field of RFC 4180, or NULL. */
static const char *end_of_field(const char *open)
{
    const char *at = strchr(open + 1, '"');
    while (at && at[1] == '"')
        at = strchr(at + 2, '"');
    return at && !is_word_part(at[1]) ? at : NULL;
}

/* Within brackets, a backslash escapes. Outside them it does only where the quote after it cannot
 * end a field, as in R's write.table. A quote that opens nothing is a mark: 6" or 'tis. */
static const char *closing_quote(const nd_tokeniser *s)
{
    const char *open = s->at;
    if (s->in_message || is_word_part(open[-1]) || open[-1] == '\\' || open[-1] == *open)
        return NULL;
    const char *string = end_of_string(open);
    if (s->depth > 0 && !s->closes_with_line)
        return string;
    if (*open != '"')
        return string && open + 1 + strcspn(open + 1, ",;|\t'`") >= string ? string : NULL;
    const char *field = end_of_field(open);
    if (field && (!field[1] || strchr(",;|\t\n", field[1]) || field[-1] != '\\'))
        return field;
    return string && (!string[1] || strchr(",;|\t\n ", string[1])) ? string : field;
}

static void scan_quoted(nd_tokeniser *s, nd_token *t, const char *close)
{
    const char *inside = skip_spaces(s->at + 1), *start = inside + (*inside == '>');
    nd_token number = *t;
    const char *end = nd_scan_number(start, true, &number);
    if (end > start && skip_spaces(end) == close) {
        *t = number;
        t->is_beyond = start > inside;
    } else {
        s->at = inside;
        take_lines(s, t, ND_TOKEN_TEXT, close);
        t->kind = nd_says(t, "...") ? ND_TOKEN_ELLIPSIS : ND_TOKEN_TEXT;
    }
    t->is_quoted = true;
    s->at = close + 1;
}

/* Turns the name of a constructor into the number in the brackets after it. */
static void fold_constructor(nd_tokeniser *s, nd_token *t)
{
    nd_token number = *t, denominator = {0};
    const char *name = s->at;
    while (name > t->text && name[-1] != '.')
        name--;
    if (!nd_match(name, "float float16 float32 float64 float128 longdouble double int int8 int16 "
                        "int32 int64 uint8 uint16 uint32 uint64 decimal mpf mpfr mpz some tensor "
                        "fraction rational mpq"))
        return;
    const char *start = skip_spaces(s->at + 1);
    start += nd_is_among(*start, "'\"");
    const char *end = nd_scan_number(start, false, &number);
    if (end > start && *end == ',' && nd_match(name, "fraction rational mpq")) {
        end = nd_scan_number(skip_spaces(end + 1), false, &denominator);
        if (!nd_is_integer(&number) || !nd_is_integer(&denominator) || *denominator.text == '-')
            return;
        number.form = ND_VALUE_FRACTION;
        number.length = (uint32_t)(end - start);
    }
    end = skip_spaces(end + nd_is_among(*end, "'\""));
    if (number.kind != ND_TOKEN_NUMBER || *end != ')')
        return;
    *t = number;
    t->is_binary32 = nd_match(name, "float32");
    s->at = end + 1;
}

static void scan_word(nd_tokeniser *s, nd_token *t)
{
    const char *end = s->at;
    while (is_word_part(*end) || *end == '.' || (*end == '\'' && nd_is_letter(end[1])))
        end++;
    take(s, t, ND_TOKEN_TEXT, end);
    if (*end == '(')
        fold_constructor(s, t);
}

/* R starts each line of a vector with the position of its first value. With one value a line, and
 * not all [1], the positions are outcomes. */
static void scan_position(nd_tokeniser *s, nd_token *t, const char *end)
{
    const size_t position = strtoull(s->at + 1, NULL, 10);
    const char *value = skip_spaces(end), *next = skip_spaces(value + strcspn(value, " \n"));
    next = *next == '\n' ? skip_spaces(next + 1) : "";
    s->has_numbered_lines |=
        position == 1 ? *next == '[' && nd_is_digit(next[1]) && strncmp(next, "[1]", 3) != 0
                      : s->due < 3;
    if (s->has_numbered_lines) {
        (void)nd_scan_number(s->at + 1, false, t);
        s->at = end;
        return;
    }
    t->is_first = position == 1 && (s->due || !s->is_element);
    t->mark = position == 1 || position == s->due ? ND_R_POSITION : 0;
    take(s, t, t->mark ? ND_TOKEN_MARK : ND_TOKEN_ELLIPSIS, end);
    s->in_message = position == 1 && !strncmp(end, " \"", 2);
    s->due = position;
}

/* R's labels: [,2] for a column, [2,] for a row, [2] for a position, and [[2]] for an element. */
static bool scan_label(nd_tokeniser *s, nd_token *t)
{
    const char *at = s->at, *digits = at + 1 + nd_is_among(at[1], ",[");
    const char *end = digits + strspn(digits, "0123456789");
    if (end == digits || s->depth > 0 || (at[1] != ',' && !s->at_line_start))
        return false;
    if (at[1] == '[' && !strncmp(end, "]]\n", 3) && end[3]) {
        t->mark = '$';
        take(s, t, ND_TOKEN_MARK, end + 2);
    } else if (at[1] == ',' ? *end == ']' : digits == at + 1 && !strncmp(end, ",]", 2)) {
        s->at = digits;
        take(s, t, ND_TOKEN_NUMBER, end);
        t->is_r_index = true;
        s->at += at[1] == ',' ? 1 : 2;
    } else if (digits == at + 1 && *end == ']' && nd_is_among(end[1], " \t") &&
               (unsigned char)end[1 + strspn(end + 1, " \t")] > ' ') {
        scan_position(s, t, end + 1);
    }
    return s->at > at;
}

/* A comment fills a line, or follows a value. In a header, "#,%" and "# of ways" are cells, and in
 * a row "#2" is a label. */
static bool starts_comment(const nd_tokeniser *s)
{
    const char *at = s->at, *after = at + (*at == '#' ? 1 : 2);
    if (s->opens_comments && s->at_line_start)
        return false;
    if (*at != '#' && (*at != '/' || at[1] != '/'))
        return s->at_line_start && (*at == '!' || (*at == '%' && at[1] == ' '));
    if (s->at_line_start)
        return !nd_is_among(at[1], ",;\t") && strncmp(at + 1 + strspn(at + 1, " |"), "%\n", 2) != 0;
    const bool is_apart = at[-1] == ' ' || at[-1] == '\t';
    if (*after == ' ' ? !is_apart && !s->after_value
                      : !is_apart || (*at == '#' && !nd_is_letter(*after)))
        return false;
    if (s->depth > 0 && !s->closes_with_line)
        return true;
    if (*after != ' ')
        return s->after_value && ((s->line_has_value && !s->in_cell) ||
                                  !nd_is_among(at[strcspn(at, ".,;|\t\n")], ".,;|\t"));
    /* The bar of a chart stands before its value. */
    const char *value = skip_spaces(after);
    if (!s->line_has_value && nd_is_digit(*value) &&
        nd_is_among(value[strspn(value, "0123456789")], ".%"))
        return false;
    return s->line_has_number && (s->after_value || at[strcspn(at, ",;|\t\n")] <= '\n');
}

/* The end of C's comment, or NULL. Outside brackets it must end a line, and not be in a cell. */
static const char *end_of_block_comment(const nd_tokeniser *s)
{
    const bool is_nested = s->depth > 0 && !s->closes_with_line;
    if (s->at[0] != '/' || s->at[1] != '*' || !(is_nested || s->at_line_start || s->after_value))
        return NULL;
    const char *end = s->at + 2;
    while (*end && (end[0] != '*' || end[1] != '/') && (end[0] != '/' || end[1] != '*'))
        end++;
    return *end == '*' && (is_nested || *skip_spaces(end + 2) <= '\n') ? end + 2 : NULL;
}

/* Not the bracket of a call, nor of a tuple that starts a line or follows an =. */
static bool opens_remark(const char *bracket, bool starts_line)
{
    const char *end = bracket + 1;
    while (nd_is_letter(*end))
        end++;
    return starts_line ? end > bracket + 1 && !nd_is_among(*skip_spaces(end), "([=.")
                       : !is_word_part(bracket[-1]) && bracket[bracket[-1] == ' ' ? -2 : -1] != '=';
}

/* The end of an interval such as "(1,3]", or of a bracket that a label leaves open; else NULL. */
static const char *end_of_odd_bracket(const nd_tokeniser *s, bool is_first)
{
    const char *open = s->at, *at = open + 1;
    if (s->depth > 0 || !nd_is_among(*open, "(["))
        return NULL;
    while (at < open + LONGEST_LABEL && *at && !nd_is_among(*at, ")]\n"))
        at++;
    if (*at == (*open == '(' ? ']' : ')') &&
        !memchr(open + 1, *open == '(' ? '[' : '(', (size_t)(at - open - 1)))
        return at + 1;
    const bool is_in_label = s->in_cell || (*open == '(' && opens_remark(open, is_first));
    return is_in_label && (!*at || *at == '\n') ? open + 1 : NULL;
}

static void scan_mark(nd_tokeniser *s, nd_token *t)
{
    const char *at = s->at;
    const bool is_arrow = (*at == '=' || *at == '-') && at[1] == '>';
    t->mark = (char)(is_arrow ? ':' : *at);
    take(s, t, ND_TOKEN_MARK, at + 1 + is_arrow);
    if (*at == '[' || *at == '{' || *at == '(') {
        if (s->depth++ == 0)
            s->closes_with_line = s->in_cell || (*at == '(' && opens_remark(at, t->is_first));
    } else if (*at == ']' || *at == '}' || *at == ')') {
        s->depth -= s->depth > 0;
        s->after_value = true;
    } else if (s->depth == 0 && strchr(",;|\t:=", t->mark) && !t->is_first) {
        s->in_cell = t->mark != ':' && t->mark != '=';
    }
}

/* The modifier of "d4-3" or "2d6 + 1" is part of the word. */
static void take_modifier(nd_tokeniser *s, nd_token *t)
{
    const char *d = t->text + strspn(t->text, "0123456789");
    if ((*d | 32) != 'd' || !nd_is_digit(d[1]))
        return;
    const char *digits = s->at + (!strncmp(s->at, " + ", 3) ? 3 : nd_is_among(*s->at, "+-"));
    const char *end = digits + strspn(digits, "0123456789");
    if (digits > s->at && end > digits && *end != '.' && !nd_is_digit(*skip_spaces(end))) {
        s->at = t->text;
        take(s, t, ND_TOKEN_TEXT, end);
    }
}

static void scan_token(nd_tokeniser *s, nd_token *t)
{
    const char *at = s->at, *start = at + (*at == '>' && t->is_first), *end = NULL;
    const bool is_hyphen = *at == '-' && is_word_part(at[-1]);
    if (*at != ',' && !is_hyphen && (end = nd_scan_number(start, false, t)) > start) {
        t->is_beyond = start > at;
        s->at = end;
    } else if (starts_comment(s)) {
        take(s, t, ND_TOKEN_COMMENT, at + strcspn(at, "\n"));
    } else if ((end = end_of_block_comment(s))) {
        take_lines(s, t, ND_TOKEN_COMMENT, end);
    } else if ((*at == '"' || *at == '\'' || *at == '`') && (end = closing_quote(s))) {
        scan_quoted(s, t, end);
    } else if (*at == '.' && at[1] == '.') {
        take(s, t, ND_TOKEN_ELLIPSIS, at + strspn(at, "."));
    } else if (nd_is_letter(*at) || (*at == '.' && nd_is_letter(at[1]))) {
        scan_word(s, t);
    } else if ((end = end_of_odd_bracket(s, t->is_first))) {
        take(s, t, ND_TOKEN_TEXT, end);
    } else if (*at != '[' || !scan_label(s, t)) {
        s->after_value = false;
        scan_mark(s, t);
        return;
    }
    if (t->kind == ND_TOKEN_TEXT && !t->is_quoted)
        take_modifier(s, t);
    s->after_value = t->kind == ND_TOKEN_NUMBER;
    s->line_has_number |= s->after_value;
    s->line_has_value |= s->after_value && !nd_is_integer(t);
}

bool nd_next_token(nd_tokeniser *s, nd_token *t)
{
    bool follows_blank = false; /* a longer line of spaces was a drawn rule */
    for (; *s->at == ' ' || *s->at == '\n' || (*s->at == '"' && s->in_message); s->at++) {
        if (*s->at != '\n')
            continue;
        follows_blank |= s->at_line_start && (s->at[-1] != ' ' || s->at[-2] != ' ');
        s->line++;
        s->depth = s->closes_with_line || s->opens_comments ? 0 : s->depth;
        s->at_line_start = true;
        s->line_has_number = s->line_has_value = s->after_value = false;
        s->in_cell = s->closes_with_line = s->in_message = false;
    }
    const char *indented = s->at + (s->at_line_start && *s->at == '\t' ? strspn(s->at, "\t ") : 0);
    if (indented > s->at && (!strncmp(indented, "# ", 2) || !strncmp(indented, "//", 2)))
        s->at = indented;
    *t = (nd_token){.line = s->line,
                    .follows_blank = follows_blank,
                    .is_first = s->at_line_start && !s->depth,
                    .is_nested = s->depth > 0};
    if (!*s->at)
        return false;
    scan_token(s, t);
    if (t->kind == ND_TOKEN_COMMENT)
        t->is_first &= s->due < 3;
    else if (t->mark != ND_R_POSITION)
        s->due = s->due && !t->is_first ? s->due + 1 : 0;
    if (t->is_first)
        s->is_element = t->mark == '$' && t->text[1] != ' ';
    s->at_line_start = false;
    return true;
}
