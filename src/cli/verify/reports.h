/* A verdict for people, and for programs. Both are printable ASCII, whatever the file held. */
#ifndef CLI_VERIFY_REPORTS_H
#define CLI_VERIFY_REPORTS_H

#include "../output.h"
#include "verdict.h"

void write_text_report(output *out, const verdict *found);
void write_json_report(output *out, const verdict *found);

#endif
