f=(s,k=3,r=s.replace(/7/g,(c,i)=>(s[i-=i/w-k&1&&w,i-=i+k/2&1]+s[i+1]&13^s[i+=w]+s[i+1]^87)%22,w=~s.search`
`))=>r[s.length]?k&&f(s,k-1):r