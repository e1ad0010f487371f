#!/usr/bin/env bash
# Draws the gallery of figures.md, and the README's films, with the installed whither, or with $WHITHER.
set -euo pipefail
upper_bay=-74.075,40.672,-73.935,40.765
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
draw harbour flows --frame "$upper_bay" --width-mm 140
"${WHITHER:-whither}" figure sample:harbour --offline --tiles none --dpi 130 --kind map --split-by weekend \
  --frame "$upper_bay" --out "$(dirname "$0")/images/figure-split.png"
"${WHITHER:-whither}" figure sample:harbour --offline --tiles none --kind playback --show wed@8-10 --frame "$upper_bay" \
  --film-size 880x540 --film-length 15 --fps 20 --trail 10 --out "$(dirname "$0")/images/harbour.gif"
