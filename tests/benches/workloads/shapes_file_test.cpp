#include "benches/workloads/batched_gemm/shapes.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/scratch_file.hpp"

namespace gpubench::testing {
namespace {

std::vector<Shape> read(const std::string& text) {
  return read_shapes(ScratchFile(text).path()).shapes;
}

/// Each of the files lists the same three products.
void expect_to_read(const std::vector<std::string>& files) {
  for (const std::string& text : files) {
    SCOPED_TRACE(text);
    EXPECT_NO_THROW(
        EXPECT_THAT(read(text), ElementsAre(Shape{1, 2, 3}, Shape{4, 5, 6}, Shape{4, 5, 6})));
  }
}

void expect_to_refuse(const std::vector<std::pair<std::string, std::string>>& faults) {
  for (const auto& fault : faults)
    EXPECT_THAT(error_message_of([&] { return read(fault.first); }),
                HasSubstr(".txt" + fault.second));
}

TEST(ShapeFiles, ReadAsPeopleSaveThem) {
  expect_to_read(
      {"1,2,3\n4,5,6\n4,5,6", "\xef\xbb\xbfM;N;K\r\n1;2;3\r\n\r\n;;\r\n4;5;6\r\n4;5;6;\r\n",
       "\tm\tn\tk\tx\n\t1\t2\t3\t9\n#1\t4\t5\t6\n\t4\t5\t6",
       "# k m n batch\n3.0e+00\t\t1 2 1\n6 4 5 2", "# note\n1  2 3\n 4 5 6\n4 5 6 \n",
       "1\t2\t3\n4 5\t6\n4\t\t5\t6", "M,N,K,Batch_Size\n1,2,3,1\n4,5,6,2",
       "k\tn\tm\tCount\n3\t2\t1\t1\n6\t5\t4\t2\n",
       "\"name\",\"m\",\"n\",\"k\"\n\"a,b\", 1 ,\"2\",3.0\n,4,5,6\nc,4,5,6",
       "sep=;\nm;n;k\n1;2;3\n4;5;6\n4;5;6", "\"sep=:\"\n1:2:3\n4:5:6\n4:5:6",
       "| **M** | N | K (inner) | B |\n|--|:-:|--|--|\n| 1 | 2 | 3 | 1 |\n| 4 | 5 | 6 | 2 |"});
  EXPECT_THAT(read("m,n,k\n1,128256,53248"), ElementsAre(Shape{1, 128256, 53248}));
}

TEST(ShapeFiles, MayHaveTitlesAndSeveralTables) {
  expect_to_read({"Model 7, layer 2, as traced\n\nm,n,k\n1,2,3\nm,n,k\n4,5,6\n4,5,6",
                  "Prefill,,\nm,n,k\n1,2,3\nDecode,,\nk;count;m;n\n6;2;4;5\nEnd of list",
                  "Attention\n1,2,3\n4,5,6\n4,5,6", "m,n,k\n1,2,3\n# n,m,k\n4,5,6\n4,5,6",
                  "m,n,k,a_major,b_major,c_major\n1,2,3,m,k,n\n4,5,6,m,k,n\n4,5,6,k,k,n"});
}

TEST(ShapeFiles, MayHoldTriples) {
  expect_to_read({"0 1x2x3\n1 4x5x6\n2 4x5x6", "1x2x3\n4X5X6\n4x5x6", "1 x 2 x 3\n4 x 5 x 6\n4x5x6",
                  "count MxNxK\n1 1x2x3\n2 4x5x6", "index,KxMxN\n1,3x1x2\n2,6x4x5\n3,6x4x5",
                  "m,n,k,tile,cnt\n1,2,3,64x64x16,1\n4,5,6,8x8x8,2"});
}

TEST(ShapeFiles, TellCountsFromOtherColumns) {
  expect_to_read(
      {"B,M,N,K\n1,1,2,3\n2,4,5,6", "counts,m,n,k\n1,1,2,3\n2,4,5,6",
       "m,n,k,batch,calls\n1,2,3,1,1\n4,5,6,1,2", "m,n,k,groups,count\n1,2,3,1,1\n4,5,6,1,2",
       "m,n,k,A,B,batch_count\n1,2,3,f16:row,f16:column,1\n4,5,6,f16:row,f16:column,2",
       "m,n,k,B\n1,2,3,bf16\n4,5,6,f32:row\n4,5,6,bf16",
       "cu_num,sm_count,batch_stride,group_m,m,n,k,b\n304,132,64,8,1,2,3,1\n304,132,64,8,4,5,6,2",
       "[0]:transA,grouped_gemm,batch_count,m,n,k\n  N,0,1,1,2,3\n  --Index: 17\n  T,0,2,4,5,6"});
}

TEST(ShapeFiles, RefuseWhatMayBeACount) {
  expect_to_refuse({{"m,n,k,batch,count\n1,2,3,4,5", ":2: columns 'batch' and 'count' are both"},
                    {"G,M,N,K\n1,1,2,3\n8,1,2,3", ":3: column 'g' may be a count: name it"},
                    {"m,n,k,num_layers\n1,2,3,32", ":2: column 'num_layers' may be a count"},
                    {"m,n,k,a,b\n1,2,3,16,16", ":2: column 'b' may be a count"},
                    {"b,m,n,k\nn/a,1,2,3", ":2: b is 'n/a'"},
                    {"12 1x2x3", ":1: '12' may be a count or the row's number"},
                    {"0 1x2x3\n5 1x2x3", ":2: '5' may be a count"},
                    {"1,2,3,4", ":1: expected three numbers"}});
}

TEST(ShapeFiles, NameTheColumnsOfWholeNumbersThatAreIgnored) {
  const ScratchFile file("hits,m,n,k,count,us,note\n7,8,8,8,2,1.5,9\n");
  EXPECT_THAT(read_shapes(file.path()).ignored_columns, ElementsAre(HasSubstr("hits")));
}

TEST(ShapeFiles, RefuseWhatMayBeATotal) {
  expect_to_refuse({{"m,n,k,count\n8,8,8,2\n8,8,8,3\n16,16,16,5", ":4: this row is the sum"}});
  expect_to_refuse({{"op,m,n,k\nq,1,2,3\nTOTAL,1,2,3", ":3: this row looks like a total"},
                    {"op,m,n,k,count\nq,1,2,3,4\nGrand total,,,,4", ":3: this row looks like a"},
                    {"op,m,n,k\nq,1,2,3\nv,4,5,6\nSumme,5,7,9", ":4: this row is the sum"},
                    {"1,2,3\n4,5,6\n5,7,9", ":3: this row is the sum"}});
  EXPECT_EQ(read("128,128,64\n256,256,128\n384,384,192").size(), 3);
  EXPECT_EQ(read("op,m,n,k\ntotal_proj,1,2,3\n# Total,1,2,3").size(), 1);
}

TEST(ShapeFiles, NameTheLineAndTheCause) {
  expect_to_refuse({{"", ":1: the file has no shapes"},
                    {"m,n,k\n", ":1: the file has no shapes"},
                    {"Only a title", ":1: the file has no shapes: expected three numbers"},
                    {"m,n,depth\n1,2,3", ":2: 'm,n,depth' above may be a header"},
                    {"up,1,2,3\nm,n,k\n4,5,6", ":1: expected three numbers"},
                    {"#REF!,2,3\n4,5,6", ":1: expected three numbers"},
                    {"m,n,k,m\n1,2,3,4", ":1: two columns are named m"},
                    {"1,2,3\n\n1,2", ":3: k is missing"},
                    {"1,2,3\n1,2,3,4", ":2: there are 4 fields"},
                    {"1,2,3\nup 4 5 6", ":2: m is 'up 4 5 6'"},
                    {"op,m,n,k\n\"a\nb\",1,2,3\nc,4,5,6", ":3: a quote is left open"},
                    {"1;1 024;2 048\n4;5;6", ":1: n is '1 024'"},
                    {"1x2x3\n4x5", ":2: expected a shape such as"},
                    {"0,2,3", ":1: m is '0'"},
                    {"1,2.5,3", ":1: n is '2.5'"},
                    {"1;1.000;3", ":1: n is '1.000'"},
                    {"1,2,3000000000", ":1: k is '3000000000'"},
                    {"1,2,3\n#REF!,2,3", ":2: m is '#ref!'"},
                    {"m,n,k,count\n1,1,1,1\n1,1,1,10000000", ":3: the limit is"}});
}

}  // namespace
}  // namespace gpubench::testing
