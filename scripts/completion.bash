# shellcheck shell=bash
# Bash completion for ndice. It needs nothing from the bash-completion package.

# _ndice_options COMMAND, where COMMAND is table, stats or verify.
_ndice_options() {
    echo --output --format --digits --method --check --threads --max-memory --force --help --version
    [[ $1 == verify ]] || echo --show --vs --sweep --round --header
    case $1 in
    table) echo --quantity --from --to --at --at-least --at-most --shard --mod --estimate ;;
    stats) echo --quantile --upper-quantile ;;
    verify)
        echo --quantity --as --type --column --argument --table --no-slack --false-alarm
        echo --partial --cases --sweep --timeout
        echo --rel --abs --ulp --correctly-rounded
        ;;
    esac
}

# _ndice_choices COMMAND OPTION fails unless the option takes a name from a list.
_ndice_choices() {
    case $1$2 in
    table--format) echo table tsv csv json list svg ;;
    stats--format) echo table tsv csv json svg ;;
    verify--format) echo text json ;;
    table--show) echo count total fraction decimal percent sci log double float hex ;;
    stats--show) echo min max mean variance sd skewness kurtosis median mode ;;
    table--quantity) echo pmf cdf sf at-least ;;
    verify--quantity) echo pmf cdf sf at-least quantile upper-quantile ;;
    verify--as) echo probability percent log count samples histogram ;;
    verify--type) echo binary64 binary32 ;;
    table--round | stats--round) echo even half-up down up ;;
    *--method) echo auto enumerate convolve recurrence closed-form enclose ;;
    *) return 1 ;;
    esac
}

_ndice_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

_ndice() {
    local word=$2 option=$3 command=table choices listed=''
    COMPREPLY=()
    if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} == stats || ${COMP_WORDS[1]} == verify ]]; then
        command=${COMP_WORDS[1]}
    fi
    # Bash splits --option=value into three words.
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}

    if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        compopt -o default
    elif choices=$(_ndice_choices "$command" "$option"); then
        [[ $option != --show ]] || listed=${word%"${word##*,}"}
        _ndice_offer -P "$listed" -W "$choices" -- "${word#"$listed"}"
    elif [[ $word == -* ]]; then
        _ndice_offer -W "$(_ndice_options "$command")" -- "$word"
    elif ((COMP_CWORD == 1)); then
        _ndice_offer -W 'stats verify' -- "$word"
    elif [[ $option == -o || $option == --output || $command == verify ]]; then
        compopt -o default
    fi
}

complete -F _ndice ndice
