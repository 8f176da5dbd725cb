#!/bin/bash
# The Linux half of git.c: run git on the call that it has saved, with Windows' paths translated.
drive=$WINEPREFIX/drive_c
call=$drive/git-calls/$1
mapfile -d '' arguments <"$call/arguments"
mapfile -d '' variables <"$call/variables"

on_host() {
    translated=${1//\\//}
    case $1 in
    [Cc]:[/\\]*) translated=$drive${translated:2} ;;
    [Zz]:[/\\]*) translated=${translated:2} ;;
    *) translated=$1 ;;
    esac
}

for variable in "${variables[@]}"; do
    on_host "${variable#*=}"
    case $variable in
    GIT_* | LC_ALL=*) export "${variable%%=*}=$translated" ;;
    USERPROFILE=*) export HOME=$translated ;;
    esac
done
for at in "${!arguments[@]}"; do
    on_host "${arguments[at]}"
    arguments[at]=$translated
done

export PATH=/usr/bin:/bin GIT_CEILING_DIRECTORIES=$drive # The drive lies within this checkout.
git -C "${arguments[@]}" <"$call/stdin" >"$call/stdout" 2>"$call/stderr"
code=$?
[[ " ${arguments[*]} " != *" rev-parse "* ]] || sed -i "s|^$drive|C:|" "$call/stdout"
exit $code
