// The scripts know no option. At each Tab they hand the line so far to `mgc __complete`, which answers with a line each
// for: the kind of thing wanted, a pattern for files, the part of the word that stays, the part to complete, and then
// each word as WORD<tab>MEANING.
import { TOOLS } from "./help.ts";

export const QUERY = "__complete";

const NAMES = ["mgc", ...TOOLS.keys()].join(" ");

const BASH = `# Completion for Mountain Goat's tools, in bash.
_mountain_goat() {
  local mgc=mgc kind pattern head stem word
  [[ $1 == */* ]] && mgc=\${1%/*}/mgc
  COMPREPLY=()
  {
    IFS= read -r kind && IFS= read -r pattern && IFS= read -r head && IFS= read -r stem || return
    while IFS=$'\\t' read -r word _; do COMPREPLY+=("\${2%"$stem"}$word"); done
  } < <("\${mgc/#\\~/$HOME}" ${QUERY} "\${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
  case $kind in
    words) [[ \${COMPREPLY[0]-} == *= ]] && compopt -o nospace ;;
    commands) mapfile -t COMPREPLY < <(compgen -c -- "$2") ;;
    folders) compopt -o dirnames ;;
    files)
      if [[ $pattern == '*' ]]; then
        compopt -o default
      else
        compopt -o filenames -o plusdirs
        mapfile -t COMPREPLY < <(shopt -s extglob; compgen -f -X "!*.@($pattern)" -- "$2")
      fi
      ;;
  esac
  return 0
}
complete -F _mountain_goat ${NAMES}
`;

const ZSH = `#compdef ${NAMES}
# Completion for Mountain Goat's tools, in zsh.
_mountain_goat() {
  local mgc=mgc tool=\${(Q)words[1]}
  local -a answer found
  [[ $tool == */* ]] && mgc=\${tool:h}/mgc
  answer=("\${(@f)$("\${mgc/#\\~/$HOME}" ${QUERY} "\${words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null)}")
  # A word is measured from its end, since zsh may have put backslashes in the part that stays.
  if [[ $answer[1] == words ]]; then compset -p $(($#PREFIX - \${#answer[4]})); else compset -p \${#answer[3]}; fi
  case $answer[1] in
    words)
      found=("\${(@)\${(@)answer[5,-1]//:/\\\\:}/$'\\t'/:}")
      local -a open=(\${(M)found:#[^:]##=:*}) closed=(\${found:#[^:]##=:*})
      _describe value closed -- open -S ''
      ;;
    commands) _command_names -e ;;
    folders) _files -/ ;;
    files) if [[ $answer[2] == '*' ]]; then _files; else _files -g "*.($answer[2])(-.)"; fi ;;
    *) return 1 ;;
  esac
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _mountain_goat "$@"
else
  compdef _mountain_goat ${NAMES}
fi
`;

export const SCRIPTS: ReadonlyMap<string, string> = new Map(Object.entries({ bash: BASH, zsh: ZSH }));
