# A bot for the sample checkpoints, which drops each block into the corner that `holes` picks.
case $holes in -0.[012]*) x=0 ;; *) x=1 ;; esac
while read pit && read count; do
  while [ $count -gt 0 ]; do read line; count=$((count - 1)); done
  echo 0 0 $x
done
