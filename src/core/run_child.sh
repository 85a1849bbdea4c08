# Runs its arguments, and writes their exit code to descriptor 3. Ends them if the other end of that socket closes.
# The program that starts this may ignore SIGCHLD or reap every child, so it cannot ask the kernel for the code.
exec 4<&0
"$@" <&4 3>&- 4<&- &
child=$!
exec 4<&- </dev/null >/dev/null 2>&1
trap '' HUP INT PIPE TERM
{
  read -r _ <&3
  kill -KILL $child
} &
wait $child
code=$?
kill -KILL $!
wait
echo $code >&3
