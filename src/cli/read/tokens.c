/* Clean text as numbers, words and marks. A number in quotes or in a constructor, such as
 * np.float64(0.5) or Fraction(1, 2), is one number. */
#include "reader.h"

#include <string.h>

typedef struct {
    reader *r;
    const char *at;
    uint32_t line;
    size_t line_first; /* the index of the line's first token */
    bool comment;
    bool in_message;    /* in R's [1] "...", whose quotes mean nothing */
    bool quotes_closed; /* so far on this line; keeps the search for closing quotes linear */
} scanner;

static bool push(scanner *s, token t)
{
    reader *r = s->r;
    token *tokens = reader_grow(r, r->tokens, r->token_count, &r->token_capacity, sizeof t);
    if (!tokens)
        return false;
    t.line = s->line;
    t.comment = s->comment;
    r->tokens = tokens;
    tokens[r->token_count++] = t;
    return true;
}

static bool push_text(scanner *s, token_kind kind, const char *text, size_t length)
{
    token t = {.kind = kind & 7, .text = reader_copy(s->r, text, length)};
    return t.text && push(s, t);
}

static void start_line(scanner *s)
{
    const char *first = s->at + strspn(s->at, " ");
    token ignored;
    const char *end = first;
    s->line++;
    s->line_first = s->r->token_count;
    s->quotes_closed = true;
    s->in_message = !strncmp(first, "[1] \"", 5);
    s->comment = *first == '!' || (*first == '%' && first[1] == ' ') || !strncmp(first, "//", 2);
    if (*first == '#') /* unless it is a spreadsheet's #N/A */
        s->comment = scan_number(s->r, first, &ignored, &end) && end == first;
    if (s->comment && !(*first == '#' && first[1] && strchr(",;\t", first[1])))
        s->at = first + strspn(first, "#!%/");
}

/* A number, or ">12" where a cell starts. */
static bool scan_cell(scanner *s, const char *at, bool cell_start, token *t, const char **end)
{
    bool beyond = cell_start && *at == '>';
    *t = (token){.line = s->line, .beyond = beyond};
    if (!scan_number(s->r, at + beyond, t, end))
        return false;
    if (*end == at + beyond)
        *end = at;
    return true;
}

static const char *closing_quote(const char *open)
{
    for (const char *at = open + 1; *at && *at != '\n'; at++) {
        if (at[1] == *open && (*at == '\\' || (*at == '"' && *open == '"')))
            at++;
        else if (*at == *open)
            return at;
    }
    return NULL;
}

static bool scan_quoted(scanner *s)
{
    const char *close = s->in_message || !s->quotes_closed ? NULL : closing_quote(s->at);
    const char *inside = ++s->at;
    s->quotes_closed = close != NULL;
    if (!close)
        return true;
    inside += strspn(inside, " ");
    s->at = close + 1;
    token t;
    const char *end = NULL;
    if (!scan_cell(s, inside, true, &t, &end))
        return false;
    if (end > inside && end + strspn(end, " ") == close)
        return push(s, t);
    if (close - inside == 3 && !strncmp(inside, "...", 3))
        return push(s, (token){.kind = TOKEN_ELLIPSIS});
    return push_text(s, TOKEN_WORD, inside, (size_t)(close - inside));
}

static bool scan_word(scanner *s)
{
    const char *start = s->at;
    while (is_letter(*s->at) || is_digit(*s->at) || *s->at == '.' ||
           (*s->at == '\'' && is_letter(s->at[1])))
        s->at++;
    return push_text(s, TOKEN_WORD, start, (size_t)(s->at - start));
}

/* Called with the ')' not yet pushed. Replaces NAME ( NUMBER or NAME ( NUMBER , NUMBER. */
static bool fold_constructor(scanner *s, bool *folded)
{
    reader *r = s->r;
    size_t on_line = r->token_count - s->line_first;
    size_t length = on_line >= 5 && r->tokens[r->token_count - 2].mark == ',' ? 5 : 3;
    if (on_line < length)
        return true;
    token *call = r->tokens + r->token_count - length;
    if (call[0].kind != TOKEN_WORD || call[1].mark != '(' || call[2].kind != TOKEN_NUMBER)
        return true;
    const char *dot = strrchr(call->text, '.');
    *folded = is_one_of(dot ? dot + 1 : call->text,
                        length == 5 ? "fraction rational mpq"
                                    : "float float16 float32 float64 float128 longdouble double "
                                      "int int32 int64 uint32 uint64 decimal mpf mpfr mpz some "
                                      "fraction tensor");
    if (!*folded)
        return true;
    call[0] = call[2];
    r->token_count -= length - 1;
    return length == 3 || make_fraction(r, call, call + 4);
}

static bool scan_mark(scanner *s)
{
    const char *at = s->at;
    bool arrow = (*at == '=' || *at == '-') && at[1] == '>';
    bool folded = false;
    s->at += 1 + arrow;
    if (*at == ')' && !fold_constructor(s, &folded))
        return false;
    return folded || push(s, (token){.kind = TOKEN_MARK, .mark = (char)(arrow ? ':' : *at)});
}

/* The length of R's label for a matrix's column, [,2], or row, [2,]; or 0. */
static size_t matrix_label(const char *at, bool first_on_line)
{
    size_t digits = strspn(at + 1 + (at[1] == ','), "0123456789");
    if (!digits || (at[1] != ',' && !(first_on_line && at[1 + digits] == ',')))
        return 0;
    return at[2 + digits] == ']' ? digits + 3 : 0;
}

static bool scan_token(scanner *s)
{
    const char *at = s->at;
    bool first = s->r->token_count == s->line_first;
    bool attached = at > s->r->text && (is_digit(at[-1]) || is_letter(at[-1]));
    size_t length = 0;
    if (*at == '"' || *at == '\'' || *at == '`')
        return scan_quoted(s);
    if (*at == '.' && (length = strspn(at, ".")) > 1) {
        s->at += length;
        return push(s, (token){.kind = TOKEN_ELLIPSIS});
    }
    if (*at == '[' && (length = matrix_label(at, first))) {
        s->at += length;
        return at[1] == ',' ? push_text(s, TOKEN_WORD, at, length)
                            : push_text(s, TOKEN_NUMBER, at + 1, length - 3);
    }
    if (!first && at[-1] == ' ' && at[0] == '#' && at[1] == ' ' && is_letter(at[2])) {
        s->at += strcspn(at, "\n");
        return true;
    }
    token t;
    const char *end = at;
    if (!(attached && *at == '-') && !scan_cell(s, at, first, &t, &end))
        return false;
    if (end == at)
        return is_letter(*at) || (*at == '.' && is_letter(at[1])) ? scan_word(s) : scan_mark(s);
    s->at = end;
    /* The 0046 of 0,0046, in a file whose other commas separate. */
    if (t.kind == TOKEN_NUMBER && at[0] == '0' && is_digit(at[1]) && !first && at[-1] == ',')
        t.kind = TOKEN_MALFORMED;
    return push(s, t);
}

bool tokenise(reader *r, const char *bytes, size_t length)
{
    if (!clean_text(r, bytes, length) || !find_comma_role(r))
        return false;
    scanner s = {.r = r, .at = r->text};
    start_line(&s);
    while (*s.at) {
        if (*s.at == ' ') {
            s.at++;
        } else if (*s.at == '\n') {
            s.at++;
            start_line(&s);
        } else if (!scan_token(&s)) {
            return false;
        }
    }
    return true;
}
