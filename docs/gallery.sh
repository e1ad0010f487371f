#!/usr/bin/env bash
# Draws the gallery of figures.md, and the README's film, with the installed whither, or with $WHITHER.
set -euo pipefail
draw() {
  "${WHITHER:-whither}" figure "sample:$1" --offline --tiles none --dpi 130 --kind "$2" "${@:3}" \
    --out "$(dirname "$0")/images/figure-$2.png"
}
draw city strips
draw city grid --vary epsilon=3,10,30 --vary omega=1,3
draw city difference --width-mm 120
draw city replay
draw harbour map
draw city omega
draw harbour error
draw harbour window --width-mm 120
"${WHITHER:-whither}" figure sample:city --offline --tiles none --kind replay --predictors neighbours,bdp,dpts \
  --out "$(dirname "$0")/images/replay.gif"
