s=open(0,'rb').read()
w=s.find(10)+1
for k in 0,1,w,w+1:
 r='';t=*b'*'*k+s,
 for c in s:u=t[k-k//w%2*w&-2:];r+=chr(c+c%2*hash(u[:2]*75+u[w:w+2])%307);k+=1
 'y'>max(r)>input(r)