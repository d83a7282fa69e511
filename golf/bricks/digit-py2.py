def f(s):
 w=s.find('\n')+1;R=0,1,w,w+1
 for k in R:
	r='';t=' '*k+s
	for c in s:r+=min(c,`hash('=t<'+`[c<t[(k-k/w%2*w&-2)+d:]for d in R]`)`[6]);k+=1
	if'7'>max(r):return r